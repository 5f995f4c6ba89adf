package dev.orrery.spec.internal.document;

import static dev.orrery.spec.internal.document.Bodies.list;
import static dev.orrery.spec.internal.document.Bodies.map;
import static dev.orrery.spec.internal.document.Bodies.read;
import static dev.orrery.spec.internal.document.Bodies.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlReaderTest {
  private static Object yaml(String text) {
    return read(text, Format.YAML);
  }

  @Test
  void scalarsFollowTheCoreSchema() {
    assertThat(yaml("[~, Null, True, FALSE, 010, +3, 0o17, 0xff, .5, 1., 1e3, -.inf, .nan]"))
        .isEqualTo(
            list(
                null,
                null,
                true,
                false,
                10L,
                3L,
                15L,
                255L,
                0.5,
                1.0,
                1000.0,
                Double.NEGATIVE_INFINITY,
                Double.NaN));
    assertThat(yaml("[no, on, 12:30, 2024-01-02, 1_000, 1.2.3, 1d, -x, '1', \"true\", '']"))
        .isEqualTo(
            list("no", "on", "12:30", "2024-01-02", "1_000", "1.2.3", "1d", "-x", "1", "true", ""));
  }

  @Test
  void blockScalarsAreTextWithPlainLineEnds() {
    assertThat(yaml("a: |\r\n  1\r\n  2\r\nb: >-\r\n  1\r\n"))
        .isEqualTo(map("a", "1\n2\n", "b", "1"));
  }

  @Test
  void keysAreTakenAsTheirText() {
    assertThat(yaml("010: a\ntrue: b\n~: c\n1e999: d"))
        .isEqualTo(map("010", "a", "true", "b", "~", "c", "1e999", "d"));
  }

  @Test
  void standardTagsAreHonoured() {
    assertThat(yaml("!!seq [!!str 1, !!int '2', !!float 3, !!bool 'true', !!null '', !!map {}]"))
        .isEqualTo(list("1", 2L, 3.0, true, null, map()));
  }

  @Test
  void anAliasSharesTheLatestNodeOfItsName() {
    List<?> items = (List<?>) yaml("- &a {x: 1}\n- *a\n- &a [&a 007]\n- *a\n- {*a : 1}");
    assertThat(items.get(1)).isSameAs(items.get(0));
    assertThat(items.subList(3, 5)).isEqualTo(list(7L, map("007", 1L)));
  }

  @Test
  void explicitKeysWinOverMergedOnesWhereverTheyStand() {
    assertThat(yaml("- &a {x: 1, y: 1, z: 1}\n- {x: null, <<: *a, z: 3}"))
        .isEqualTo(list(map("x", 1L, "y", 1L, "z", 1L), map("x", null, "y", 1L, "z", 3L)));
  }

  @Test
  void theFirstOfSeveralMergesWins() {
    assertThat(yaml("- &a {x: 1}\n- &b {<<: *a, y: 2}\n- <<: [{x: 0}, *b]"))
        .isEqualTo(list(map("x", 1L), map("x", 1L, "y", 2L), map("x", 0L, "y", 2L)));
  }

  @Test
  void aQuotedMergeKeyIsAnOrdinaryKey() {
    assertThat(yaml("'<<': {x: 1}\ny: <<")).isEqualTo(map("<<", map("x", 1L), "y", "<<"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "---\na: 1",
        "a: 1\n---\n",
        "a: 1\n...\n",
        "%YAML 1.2\n---\na: 1\n--- # end",
        "a:\t1\t# c"
      })
  void markersAroundOneDocumentAreFine(String text) {
    assertThat(yaml(text)).isEqualTo(map("a", 1L));
  }

  @Test
  void jsonIsReadWhateverItsLayout() {
    assertThat(yaml("\t{\n\t\"a\"\n\t:\t[\n\t\t1 // one\n\t],\n\t\"b\": \"\\ud83d\\ude00\\/\"\n}"))
        .isEqualTo(map("a", list(1L), "b", "😀/"));
    assertThat(yaml("{\"a\": b}")).isEqualTo(map("a", "b"));
  }

  @Test
  void whatOnlyResemblesASlipIsRead() {
    assertThat(
            yaml(
                "a: {tag, 5: , url: http://x/y}\nb: 5\u00a0km\nc: it’s “so”\nd: #fff\n  e: 1\nf: # none\ng: '“x”'"))
        .isEqualTo(
            map(
                "a",
                map("tag", null, "5", null, "url", "http://x/y"),
                "b",
                "5\u00a0km",
                "c",
                "it’s “so”",
                "d",
                map("e", 1L),
                "f",
                null,
                "g",
                "“x”"));
  }

  @Test
  void anEmojiMayFallOnAnyBufferBoundary() {
    for (int pad = 1015; pad < 1030; pad++) {
      String text = "x".repeat(pad) + "😀";
      assertThat(yaml("a: " + text)).isEqualTo(map("a", text));
    }
  }

  @Test
  void aRefusalPointsIntoTheTree() {
    assertThat(refusal("rules:\n  - name: a\n  - where: !dead", Format.YAML).getPointer())
        .isEqualTo("/rules/1/where");
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments("a:\n\tb: 1", 2, 1, "Indent with spaces"),
        arguments("a:\n  \tb: 1", 2, 3, "Indent with spaces"),
        arguments("a: !x", 1, 4, "begins with !"),
        arguments("a: ! x", 1, 4, "begins with !"),
        arguments("a: !x && y", 1, 4, "begins with !"),
        arguments("a: !(x > 1)", 1, 4, "begins with !"),
        arguments("a: {b: !f(1, 2)}", 1, 8, "begins with !"),
        arguments("a: x ? b : c", 1, 10, "in quotes"),
        arguments("{a: x ? b : c}", 1, 11, "in quotes"),
        arguments("a: 'x' + y", 1, 8, "in quotes"),
        arguments("a: > 3", 1, 4, "begins with >"),
        arguments("a: @x", 1, 4, "begins with @"),
        arguments("a: - x", 1, 4, "begins with -"),
        arguments("a: *", 1, 4, "in quotes"),
        arguments("a: {p: vec2(1, 2)}", 1, 16, "a comma ends a value"),
        arguments("a: {x: 1,5}", 1, 10, "decimals"),
        arguments("{a:1}", 1, 2, "space after the colon"),
        arguments("{\"a\":1 \"b\":2}", 1, 6, "missing comma"),
        arguments("{a: 1 // one\n}", 1, 5, "comment with #"),
        arguments("color: #ff8800\n", 1, 8, "read as a comment"),
        arguments("a: “x”", 1, 4, "curly quotes"),
        arguments("a: “x: y”", 1, 4, "curly quote"),
        arguments("a:\n\u00a0\u00a0b: 1", 2, 1, "non-breaking space"),
        arguments("a:\u00a01", 1, 3, "non-breaking space"),
        arguments("a: 1\nb:2\nc: 3", 2, 1, "space after the colon"),
        arguments("a: 1\n b: 2", 2, 3, "indentation"),
        arguments("a:\n    b: 1\n  c: 2", 3, 3, "line up"),
        arguments("a: 'x\nb: 1", 1, 4, "never closed"),
        arguments("a: [1, 2", 1, 9, "bracket of line 1, column 4"),
        arguments("a: \"C:\\data\"", 1, 7, "backslash"),
        arguments("a: \"\\UFFFFFFFF\"", 1, 5, "backslash"),
        arguments("a: 1\n😀: x\u0001", 2, 5, "U+0001"),
        arguments("😀: 1\r😀: 2", 2, 1, "repeated"),
        arguments("{<<: {a: 1}, a: 2, a: 3}", 1, 20, "repeated"),
        arguments("{<<: {}, <<: {}}", 1, 10, "with a list"),
        arguments("<<: 3", 1, 5, "only mappings"),
        arguments("a: *b", 1, 4, "no anchor"),
        arguments("a: &a [*a]", 1, 8, "never end"),
        arguments("a: &a {<<: *a}", 1, 12, "never end"),
        arguments("a: {{b}}", 1, 5, "where a key should"),
        arguments("a: !!int x", 1, 4, "does not fit"),
        arguments("a: !!binary aGk=", 1, 4, "`!!binary`"),
        arguments("a: !!java.util.Date {}", 1, 4, "cannot be used"),
        arguments("a: 1\n---\nb: 2", 3, 1, "second document"),
        arguments("%YAML 2.0\n---\na: 1", 1, 1, "version"),
        arguments("{\"a\": 1}\n{\"a\": 2}", 2, 1, "JSON Lines"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsPlacedAndExplained(String text, int line, int column, String hint) {
    DocumentException refusal = refusal(text, Format.YAML);
    assertThat(refusal)
        .hasMessageContaining(hint)
        .hasMessageContaining("at line " + line + ", column " + column + ":");
    assertThat(refusal.isPastLimit()).isFalse();
  }
}
