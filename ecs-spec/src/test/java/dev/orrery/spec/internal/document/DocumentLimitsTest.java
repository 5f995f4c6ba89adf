package dev.orrery.spec.internal.document;

import static dev.orrery.spec.internal.document.Bodies.map;
import static dev.orrery.spec.internal.document.Bodies.read;
import static dev.orrery.spec.internal.document.Bodies.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentLimitsTest {
  private static final DocumentLimits SMALL = new DocumentLimits(200, 3, 5);

  @Test
  void limitsMustBePositive() {
    assertThatIllegalArgumentException().isThrownBy(() -> new DocumentLimits(1, 0, 1));
  }

  @Test
  void sizeIsCountedInBytes() {
    String text = "\"é€😀\"";
    assertThat(Documents.read(text, Format.JSON, new DocumentLimits(11, 1, 3))).isEqualTo("é€😀");
    assertThat(refusal(text, Format.JSON, new DocumentLimits(10, 1, 3)).isPastLimit()).isTrue();
    assertThat(
            catchThrowableOfType(
                    DocumentException.class,
                    () -> Documents.read(new byte[201], Format.JSON, null, SMALL))
                .isPastLimit())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[[[1]]]", "- - - 1", "- &a [[1]]\n- *a", "- &a {x: [1]}\n- {<<: *a}", "a: abcde"})
  void whatIsAtALimitIsRead(String text) {
    assertThat(Documents.read(text, Format.UNKNOWN, SMALL)).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[[[[]]]]",
        "- - - - 1",
        "- &a [[1]]\n- [*a]",
        "- &a {x: [1]}\n- [{<<: *a}]",
        "{\"a\": [[]]}\n{}",
        "a: abcdef",
        "abcdef: 1",
        "[\"abcdef\"]",
        "{\"abcdef\": 1}"
      })
  void whatIsPastALimitIsRefused(String text) {
    assertThat(refusal(text, Format.UNKNOWN, SMALL).isPastLimit()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "{\"a\":", "{a: ", "- "})
  void deepNestingNeverOverflowsTheStack(String level) {
    assertThat(refusal(level.repeat(100_000), Format.UNKNOWN)).hasMessageContaining("128 levels");
  }

  @Test
  void aRaisedDepthLimitNeedsNoStack() {
    DocumentLimits deep = new DocumentLimits(1 << 20, 50_000, 1);
    assertThat(Documents.read("- ".repeat(50_000), Format.YAML, deep) instanceof List).isTrue();
    assertThat(
            Documents.read("[".repeat(50_000) + "]".repeat(50_000), Format.JSON, deep)
                instanceof List)
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"[*p, *p]", "{<<: [*p, *p]}", "{a: *p, b: *p}"})
  void aliasesThatMultiplyAreRefused(String level) {
    StringBuilder text = new StringBuilder("- &n0 {}\n");
    for (int i = 1; i < 100; i++) {
      text.append("- &n")
          .append(i)
          .append(' ')
          .append(level.replace("*p", "*n" + (i - 1)))
          .append('\n');
    }
    DocumentException refusal = refusal(text.toString(), Format.YAML);
    assertThat(refusal).hasMessageContaining("aliases");
    assertThat(refusal.isPastLimit()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\": \"%s\"}", "a: %s", "a: \"%s\"", "a: |-\n  %s"})
  void theLongestStringIsRead(String template) {
    String text = "x".repeat(DocumentLimits.DEFAULT.maxStringChars());
    assertThat(map("a", text).equals(read(template.replace("%s", text), Format.UNKNOWN))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"components\": {\"position\": [1.5, 2]}}\n",
        "- components: {position: [1.5, 2]}\n"
      })
  void aLongListSharesItsKeys(String entity) {
    List<?> entities = (List<?>) read(entity.repeat(100_000), Format.UNKNOWN);
    assertThat(entities.size()).isEqualTo(100_000);
    assertThat(firstKey(entities.get(99_999))).isSameAs(firstKey(entities.get(0)));
  }

  private static Object firstKey(Object mapping) {
    return ((Map<?, ?>) mapping).keySet().iterator().next();
  }
}
