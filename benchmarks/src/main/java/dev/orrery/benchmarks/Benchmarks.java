package dev.orrery.benchmarks;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Runs the suite that the first argument names. Further arguments are JMH's own options. */
public final class Benchmarks {
  private static final Map<String, Suite> SUITES =
      new TreeMap<>(
          Map.of(
              "iteration",
              IterationBenchmark::report,
              "kernel",
              KernelBenchmark::report,
              "library",
              LibraryReport::report,
              "rules",
              RulesBenchmark::report,
              "models",
              ModelsBenchmark::report,
              "scaling",
              ScalingBenchmark::report,
              "churn",
              Churn::report,
              "structure",
              StructureBenchmark::report,
              "snapshot",
              SnapshotBenchmark::report,
              "space",
              SpaceBenchmark::report));

  private Benchmarks() {}

  /** Runs a suite. */
  public static void main(String[] args) throws Exception {
    Suite suite = args.length == 0 ? null : SUITES.get(args[0]);
    if (suite == null) {
      System.err.println("Name a suite: " + String.join(", ", SUITES.keySet()));
      System.exit(2);
      return;
    }
    suite.run(new Jmh(Arrays.copyOfRange(args, 1, args.length)));
  }
}
