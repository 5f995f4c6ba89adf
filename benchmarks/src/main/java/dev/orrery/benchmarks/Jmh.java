package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs JMH on a class, and looks up what it measured. */
final class Jmh {
  private final CommandLineOptions options;
  private final List<RunResult> results = new ArrayList<>();

  Jmh(String[] arguments) throws CommandLineOptionException {
    options = new CommandLineOptions(arguments);
  }

  void measure(Class<?> benchmarks) throws RunnerException {
    OptionsBuilder all = new OptionsBuilder();
    all.parent(options)
        .include(Pattern.quote(benchmarks.getName() + "."))
        .addProfiler(GCProfiler.class)
        .shouldFailOnError(true);
    results.addAll(new Runner(all.build()).run());
    System.out.println();
  }

  /**
   * The median time of a method with one value of its parameter, which a busy neighbour moves less
   * than the mean.
   */
  double time(String method, Object parameter) {
    return find(method, parameter).getPrimaryResult().getStatistics().getPercentile(50);
  }

  /** The bytes that one call of a method allocates. */
  double allocated(String method, Object parameter) {
    return requireNonNull(find(method, parameter).getSecondaryResults().get("gc.alloc.rate.norm"))
        .getScore();
  }

  private RunResult find(String method, Object parameter) {
    return results.stream()
        .filter(result -> result.getParams().getBenchmark().endsWith("." + method))
        .filter(
            result ->
                result.getParams().getParamsKeys().stream()
                    .map(result.getParams()::getParam)
                    .anyMatch(parameter.toString()::equals))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(method + " did not run with " + parameter));
  }
}
