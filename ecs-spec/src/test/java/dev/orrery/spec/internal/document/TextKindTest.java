package dev.orrery.spec.internal.document;

import static dev.orrery.spec.internal.document.Bodies.list;
import static dev.orrery.spec.internal.document.Bodies.map;
import static dev.orrery.spec.internal.document.Bodies.read;
import static dev.orrery.spec.internal.document.Bodies.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextKindTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\": {\"b\": 3}}",
        "// c\n{\"a\": {\"b\": 3}}",
        "# c\n{a: {b: 3}}",
        "{ # c\n a: {\"b\": 3}}",
        "a:\n  b: 3",
        "\"a\": {b: 3}",
        "--- {\"a\": {b: 3}}"
      })
  void eitherFormatIsRecognised(String text) {
    assertThat(read(text, Format.UNKNOWN)).isEqualTo(map("a", map("b", 3L)));
  }

  @Test
  void bareValuesAndListsAreRecognised() {
    assertThat(read("3", Format.UNKNOWN)).isEqualTo(3L);
    assertThat(read("\"3\"", Format.UNKNOWN)).isEqualTo("3");
    assertThat(read("red", Format.UNKNOWN)).isEqualTo("red");
    assertThat(read("null", Format.UNKNOWN)).isNull();
    assertThat(read("[truth, red]", Format.UNKNOWN)).isEqualTo(list("truth", "red"));
    assertThat(read("[{}, {key: a}]", Format.UNKNOWN)).isEqualTo(list(map(), map("key", "a")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\":1 \"b\":2}",
        "{\"a\": tru}",
        "{\"a\": 1, b: 2}",
        "{'a': None}",
        "{“a”: 1}",
        "[1 2]",
        "[tru]",
        "[true false]",
        "[None, 1]",
        "'{a:1}'",
        "\u00a0{\"a\": 1}",
        "{\"a\": {"
      })
  void brokenJsonIsNotTakenForYaml(String text) {
    assertThat(refusal(text, Format.UNKNOWN)).hasMessageStartingWith("Cannot read the JSON");
  }

  @Test
  void jsonWhoseQuotesAShellAteIsRefused() {
    assertThat(refusal("{a:1}", Format.UNKNOWN)).hasMessageContaining("double quotes");
  }

  @ParameterizedTest
  @EnumSource
  void aBodyWithoutAValueIsEmpty(Format format) {
    for (String text : List.of("", " \t\r\n", "\ufeff", "# nothing\n")) {
      assertThat(refusal(text, format)).hasMessageContaining("empty");
    }
    assertThat(refusal(format == Format.YAML ? "---\n" : "/* a */ // b", format))
        .hasMessageContaining("empty");
  }

  @ParameterizedTest
  @EnumSource
  void aMarkdownFenceIsNamed(Format format) {
    assertThat(refusal("\n```json\n{}\n```\n", format))
        .hasMessageContainingAll("line 2, column 1", "Markdown");
  }
}
