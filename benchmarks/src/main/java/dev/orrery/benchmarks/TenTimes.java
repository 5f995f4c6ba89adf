package dev.orrery.benchmarks;

import java.util.Locale;

/** Reports how the time of some work grows with ten times the entities. */
final class TenTimes {
  private TenTimes() {}

  static void require(boolean condition, String failure) {
    if (!condition) {
      throw new IllegalStateException("The benchmark is wrong: " + failure);
    }
  }

  static void printHeading() {
    System.out.println("| operation | entities | µs | entities | µs | ratio |");
    System.out.println("|---|---|---|---|---|---|");
  }

  static void printRow(Jmh jmh, String label, String method, int entities) {
    double small = jmh.time(method, entities);
    double large = jmh.time(method, 10 * entities);
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %,.2f | %,d | %,.2f | %.2f × |%n",
        label,
        entities,
        small,
        10 * entities,
        large,
        large / small);
  }
}
