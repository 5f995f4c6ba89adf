package dev.orrery.benchmarks;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Runs the suite that the first argument names. Further arguments are JMH's own options. */
public final class Benchmarks {
  private static final Map<String, Suite> SUITES =
      new TreeMap<>(
          Map.<String, Suite>ofEntries(
              Map.entry("iteration", IterationBenchmark::report),
              Map.entry("systems", SystemsBenchmark::report),
              Map.entry("kernel", KernelBenchmark::report),
              Map.entry("library", LibraryReport::report),
              Map.entry("rules", RulesBenchmark::report),
              Map.entry("models", ModelsBenchmark::report),
              Map.entry("growth", GrowthBenchmark::report),
              Map.entry("scaling", ScalingBenchmark::report),
              Map.entry("churn", Churn::report),
              Map.entry("structure", StructureBenchmark::report),
              Map.entry("snapshot", SnapshotBenchmark::report),
              Map.entry("space", SpaceBenchmark::report)));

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
