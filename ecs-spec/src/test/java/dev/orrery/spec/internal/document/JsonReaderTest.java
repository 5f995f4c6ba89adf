package dev.orrery.spec.internal.document;

import static dev.orrery.spec.internal.document.Bodies.list;
import static dev.orrery.spec.internal.document.Bodies.map;
import static dev.orrery.spec.internal.document.Bodies.read;
import static dev.orrery.spec.internal.document.Bodies.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.LinkedHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class JsonReaderTest {
  @Test
  void readsEveryKindOfValueAndKeepsTheOrderOfKeys() {
    Object tree =
        read("{\"z\": [1, 2.5, true, false, null], \"a\": {\"\": \"\\u00e9\\n\"}}", Format.JSON);
    assertThat(tree).isEqualTo(map("z", list(1L, 2.5, true, false, null), "a", map("", "é\n")));
    assertThat(tree).isInstanceOf(LinkedHashMap.class).asString().startsWith("{z=");
    assertThat(read("null", Format.JSON)).isNull();
  }

  @Test
  void allowsCommentsAndTrailingCommas() {
    assertThat(read("# one\r\n{/* two */ \"a\": [1,], // three\r\n} // four", Format.JSON))
        .isEqualTo(map("a", list(1L)));
  }

  @Test
  void linesGiveAListEvenWhenThereIsOne() {
    assertThat(read("{\"a\": 1}", Format.JSON_LINES)).isEqualTo(list(map("a", 1L)));
    assertThat(read("\n{}\r\n\r\n[1]\n2\n", Format.JSON_LINES))
        .isEqualTo(list(map(), list(1L), 2L));
  }

  @ParameterizedTest
  @EnumSource(names = {"JSON", "UNKNOWN"})
  void objectsInARowAreLines(Format format) {
    assertThat(read("{\"a\": 1}\n{\"a\": 2}{}", format))
        .isEqualTo(list(map("a", 1L), map("a", 2L), map()));
    assertThat(refusal("{}\n{}\n3", format).getLine()).isEqualTo(3);
  }

  @Test
  void aBadLineIsNamedByItsNumberAndItsIndex() {
    DocumentException refusal = refusal("{}\n\n{\"a\": tru}\n", Format.JSON_LINES);
    assertThat(refusal.getLine()).isEqualTo(3);
    assertThat(refusal.getPointer()).isEqualTo("/1/a");
    assertThat(refusal("{} 5", Format.JSON_LINES)).hasMessageContaining("after the end");
    assertThat(refusal("{},\n{}", Format.JSON_LINES)).hasMessageContaining("after the end");
  }

  @Test
  void aRepeatedKeyIsPointedAtEvenIfItsFirstValueIsNull() {
    DocumentException refusal =
        refusal("[0, {\"a/~\": null,\r\n \"😀\": 1, \"a/~\": 2}]", Format.JSON);
    assertThat(refusal).hasMessageContaining("line 2, column 10: the key `a/~` is repeated");
    assertThat(refusal.getPointer()).isEqualTo("/1/a~1~0");
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments("{\"a\":1 \"b\":2}", 8, "a comma or } is missing"),
        arguments("[1 2]", 4, "a comma or ] is missing"),
        arguments("{\"a\": tru}", 7, "`tru` is not a JSON value"),
        arguments("{\"a\": True}", 7, "Write true"),
        arguments("{\"a\": None}", 7, "Write null"),
        arguments("[NaN]", 2, "Write \"NaN\""),
        arguments("[-Infinity]", 2, "Write \"-Infinity\""),
        arguments("{'a': 1}", 2, "single quotes"),
        arguments("{“a”: 1}", 2, "curly quote"),
        arguments("{\"a\":\u00a01}", 6, "non-breaking space"),
        arguments("[−1]", 2, "dash"),
        arguments("{\\\"a\\\": 1}", 2, "backslash outside"),
        arguments("{a: 1}", 2, "key in double quotes"),
        arguments("{\"a\": 1,5}", 9, "decimal"),
        arguments("{\"a\" 1}", 6, "colon is missing"),
        arguments("{\"a\":}", 6, "value is missing"),
        arguments("[1,,2]", 4, "value is missing"),
        arguments("[007]", 2, "`007` is not JSON"),
        arguments("[.5]", 2, "Write a number like"),
        arguments("[1.]", 2, "Write a number like"),
        arguments("[+1]", 2, "Write a number like"),
        arguments("[0x1F]", 2, "Write a number like"),
        arguments("[1 / 2]", 4, "single /"),
        arguments("[\"C:\\data\"]", 5, "backslash"),
        arguments("[\"a\nb\"]", 4, "end of its line"),
        arguments("[\"a\tb\"]", 4, "U+0009"),
        arguments("[\"\\ud83d\"]", 2, "half of a character"),
        arguments("[{\"a\": 1]", 9, "does not close the { of line 1, column 2"),
        arguments("{\"a\": [1", 9, "before the [ of line 1, column 7 is closed"),
        arguments("[\"abc", 6, "inside a string"),
        arguments("{\"abc", 6, "inside a string"),
        arguments("[1 /* x", 8, "inside a comment"),
        arguments("{} x", 4, "after the end"),
        arguments("{}}", 3, "after the end"),
        arguments("[] []", 4, "after the end"),
        arguments("name: x\nseed: 1", 1, "application/yaml"),
        arguments("- key: a", 1, "application/yaml"),
        arguments("---\na: 1", 1, "application/yaml"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsPlacedAndExplained(String text, int column, String hint) {
    DocumentException refusal = refusal(text, Format.JSON);
    assertThat(refusal)
        .hasMessageContaining(hint)
        .hasMessageContaining("at line 1, column " + column + ":");
    assertThat(refusal.isPastLimit()).isFalse();
  }

  @Test
  void quotedTextIsCutShort() {
    assertThat(refusal("[" + "x".repeat(5000) + "]", Format.JSON)).hasMessageContaining("x…`");
  }
}
