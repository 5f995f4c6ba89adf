package dev.orrery.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of an example with more entities at equal density, and the same rules. An even spread
 * gets a larger square. A scene, such as two armies that face each other, is repeated along y.
 */
final class ScaledExample {
  private String text;

  private ScaledExample(String name) {
    try {
      text = Files.readString(Path.of("examples", name + ".yaml"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String of(String name, int times) {
    ScaledExample example = new ScaledExample(name);
    switch (name) {
      case "boids" -> example.counts(times).replace("\\b150\\b", side(150, times));
      case "epidemic" -> example.counts(times).replace("\\b100\\b", side(100, times));
      case "schelling" -> example.counts(times).replace("\\b40\\b(?=[,\\]])", side(40, times));
      case "wolf-sheep" -> {
        long side = side(25, times);
        example
            .counts(times)
            .replace("count: " + 625 * times, "count: " + side * side)
            .replace("\\b25\\b", side)
            .replace("\\b24\\b", side - 1);
      }
      case "orrery" -> example.counts(times);
      case "walkers" ->
          example
              .replace("key: \\w+", "count: " + times)
              .replace("speed: (?=\\d)", "target: [3000, 4000], $0");
      case "explosion" -> example.repeatPlaced(times, 100);
      case "skirmish" ->
          example
              .counts(times)
              .repeatPlaced(times, 120)
              .replace("\\[200, 120]", "[200, " + 120 * times + "]")
              .replace("random\\(10, 110\\)", "$0 + 120 * (index % " + times + ")")
              .multiply("gold: |income: ", times);
      case "warehouse" ->
          example
              .repeatPlaced(times, 40)
              .multiply("size: \\[60, |size\\(\\) < |, random\\(0, ", times)
              .replace("- spawn:\\R( +)", "$0count: " + times + "\n$1");
      default -> throw new IllegalStateException("Say in ScaledExample how " + name + " grows.");
    }
    return example.text;
  }

  private static long side(int side, int times) {
    return Math.round(side * Math.sqrt(times));
  }

  private ScaledExample counts(int times) {
    return multiply("count: ", times);
  }

  private ScaledExample multiply(String before, int times) {
    text =
        find("(" + before + ")(\\d+)")
            .replaceAll(number -> "$1" + Long.parseLong(number.group(2)) * times);
    return this;
  }

  /** Repeats each entity that is written on one line with its position. */
  private ScaledExample repeatPlaced(int times, int gap) {
    return replace(
        "- \\{(?:key: [\\w-]+, )?(.*)position: \\[(\\d+|-\\d+), (\\d+)](.*)}(?=\\R)",
        "- {count: %d, $1position: [0, 0]$4, set: {position: \"vec2($2, $3 + %d * index)\"}}"
            .formatted(times, gap));
  }

  private ScaledExample replace(String pattern, Object replacement) {
    text = find(pattern).replaceAll(replacement.toString());
    return this;
  }

  private Matcher find(String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    if (!matcher.find()) {
      throw new IllegalStateException("An example no longer has " + pattern + ":\n" + text);
    }
    return matcher;
  }
}
