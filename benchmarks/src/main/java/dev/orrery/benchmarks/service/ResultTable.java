package dev.orrery.benchmarks.service;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a Markdown table, a row at a time. */
final class ResultTable {
  private ResultTable() {}

  static void head(String... columns) {
    System.out.println("\n| " + String.join(" | ", columns) + " |");
    System.out.println("|" + "---|".repeat(columns.length));
  }

  /** A double gets two decimals, and a whole number its thousands marked. */
  static void row(Object... cells) {
    System.out.println(
        Stream.of(cells).map(ResultTable::text).collect(Collectors.joining(" | ", "| ", " |")));
  }

  private static String text(Object cell) {
    return cell instanceof Double fraction
        ? String.format(Locale.ROOT, "%,.2f", fraction)
        : cell instanceof Number whole
            ? String.format(Locale.ROOT, "%,d", whole.longValue())
            : cell.toString();
  }

  static String verdict(String target, boolean met) {
    return target + (met ? ": met" : ": missed");
  }
}
