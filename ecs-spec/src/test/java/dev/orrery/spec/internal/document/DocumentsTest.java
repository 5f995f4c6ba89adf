package dev.orrery.spec.internal.document;

import static dev.orrery.spec.internal.document.Bodies.list;
import static dev.orrery.spec.internal.document.Bodies.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded random trees, written out and read back, whole and damaged. */
class DocumentsTest {
  private static final int[] ALPHABET =
      "ab1 .:,-#!&*<>|%@?'\"\\/{}[]~\t\r\n\0é\u00a0\ufeff“”😀".codePoints().toArray();

  @Test
  void whatIsWrittenIsReadBack() {
    for (int seed = 0; seed < 1000; seed++) {
      Random random = new Random(seed);
      Object tree = tree(random, 4);
      String json = flow(tree);
      for (Format format : List.of(Format.JSON, Format.YAML, Format.UNKNOWN)) {
        assertThat(read(json, format)).as("seed %d as %s", seed, format).isEqualTo(tree);
      }
      assertThat(read(json + "\n" + json, Format.JSON_LINES))
          .as("seed %d", seed)
          .isEqualTo(list(tree, tree));
      String yaml = "---" + block(tree, "\n");
      Charset charset = random.nextBoolean() ? StandardCharsets.UTF_8 : StandardCharsets.UTF_16LE;
      assertThat(
              Documents.read(yaml.getBytes(charset), Format.UNKNOWN, null, DocumentLimits.DEFAULT))
          .as("seed %d", seed)
          .isEqualTo(tree);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDamagedBodyIsReadOrRefusedInPlainWords(Format format) {
    for (int seed = 0; seed < 5000; seed++) {
      Random random = new Random(seed);
      Object tree = tree(random, 2);
      StringBuilder text =
          new StringBuilder(
              switch (seed % 3) {
                case 0 -> flow(tree);
                case 1 -> block(tree, "\n");
                default -> "a: &a {b: [1, x]}\nc:\n  <<: *a\n  d: !!str |\n    e\n";
              });
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length() + 1);
        text.replace(
            at,
            at + (random.nextInt(10) == 0 ? text.length() : random.nextInt(3)),
            string(random, 3));
      }
      try {
        read(text.toString(), format);
      } catch (DocumentException refusal) {
        Bodies.assertPlainWords(refusal);
      } catch (RuntimeException crash) {
        throw new AssertionError("Seed " + seed + ": " + text, crash);
      }
    }
  }

  private static Object tree(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 6 : 12)) {
      case 0 -> null;
      case 1 -> random.nextBoolean();
      case 2 -> random.nextLong() >> random.nextInt(64);
      case 3 -> new BigInteger(100, random).setBit(64);
      case 4 -> Math.scalb(random.nextGaussian(), random.nextInt(-1000, 45));
      case 5 -> string(random, 12);
      case 6, 7, 8 ->
          Stream.generate(() -> tree(random, depth - 1)).limit(random.nextInt(5)).toList();
      default -> {
        Map<String, Object> entries = new LinkedHashMap<>();
        for (int i = random.nextInt(5); i > 0; i--) {
          entries.put(string(random, 5), tree(random, depth - 1));
        }
        yield entries;
      }
    };
  }

  private static String string(Random random, int bound) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(bound); i > 0; i--) {
      text.appendCodePoint(ALPHABET[random.nextInt(ALPHABET.length)]);
    }
    return text.toString();
  }

  private static String flow(Object tree) {
    if (tree instanceof Map<?, ?> entries) {
      return entries.entrySet().stream()
          .map(entry -> flow(entry.getKey()) + ": " + flow(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    if (tree instanceof List<?> items) {
      return items.stream().map(DocumentsTest::flow).collect(Collectors.joining(",", "[", "]"));
    }
    if (tree instanceof String text) {
      return text.codePoints()
          .mapToObj(
              c ->
                  c < ' ' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
          .collect(Collectors.joining("", "\"", "\""));
    }
    return String.valueOf(tree);
  }

  private static String block(Object tree, String newLine) {
    StringBuilder text = new StringBuilder();
    if (tree instanceof Map<?, ?> entries) {
      entries.forEach(
          (key, value) ->
              text.append(newLine)
                  .append(flow(key))
                  .append(':')
                  .append(block(value, newLine + "  ")));
    } else if (tree instanceof List<?> items) {
      items.forEach(item -> text.append(newLine).append('-').append(block(item, newLine + "  ")));
    }
    return text.isEmpty() ? " " + flow(tree) : text.toString();
  }
}
