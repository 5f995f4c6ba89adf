package dev.orrery.benchmarks.models;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Checks that all ways of writing a model behave alike, though their random numbers differ. */
public final class Likeness {
  /** By chance, two means of three runs each are this far apart less than once in a thousand. */
  private static final double STANDARD_ERRORS = 6;

  private Likeness() {}

  /**
   * Runs each way with some seeds, and gives a row of a table for each mean outcome.
   *
   * @throws IllegalStateException if the means differ by more than chance explains
   */
  public static List<String> check(Model model, int scale, int seeds) {
    Map<String, double[][]> outcomes = new TreeMap<>();
    List<Way> ways = model.ways();
    for (Way way : ways) {
      for (int seed = 0; seed < seeds; seed++) {
        Run run = model.prepare(way, scale, seed + 1000 * way.name().charAt(0)).get();
        for (Map.Entry<String, Double> outcome : model.outcome(run, scale).entrySet()) {
          double[][] byWay =
              outcomes.computeIfAbsent(outcome.getKey(), name -> new double[ways.size()][seeds]);
          byWay[ways.indexOf(way)][seed] = outcome.getValue();
        }
      }
    }
    List<String> rows = new ArrayList<>();
    outcomes.forEach(
        (name, byWay) -> {
          double[] means = Arrays.stream(byWay).mapToDouble(Likeness::mean).toArray();
          String row =
              String.format(
                  Locale.ROOT,
                  "| %s | %,d | %s | %s |",
                  model.title(),
                  model.agents(scale),
                  name,
                  Arrays.stream(means)
                      .mapToObj(mean -> String.format(Locale.ROOT, "%,.3f", mean))
                      .collect(Collectors.joining(" | ")));
          double variance = mean(Arrays.stream(byWay).mapToDouble(Likeness::variance).toArray());
          double allowed = STANDARD_ERRORS * Math.sqrt(2 * variance / seeds);
          if (!Arrays.stream(means).allMatch(mean -> Math.abs(mean - means[0]) <= allowed)) {
            throw new IllegalStateException("The ways differ by more than " + allowed + ": " + row);
          }
          rows.add(row);
        });
    return rows;
  }

  private static double mean(double[] values) {
    return Arrays.stream(values).sum() / values.length;
  }

  private static double variance(double[] values) {
    double mean = mean(values);
    return Arrays.stream(values).map(v -> (v - mean) * (v - mean)).sum() / (values.length - 1);
  }
}
