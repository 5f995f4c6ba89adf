package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH on a class, and looks up what it measured. */
final class Jmh {
  /** On a virtual machine, page faults and small pages would be much of what is measured. */
  private static final String[] STEADY_MEMORY = {
    "-XX:+AlwaysPreTouch", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseTransparentHugePages"
  };

  private static final int ROUNDS = 4;

  private final CommandLineOptions options;
  private final List<RunResult> results = new ArrayList<>();

  private final List<String> rows;
  private final Map<List<Object>, RunResult> measured = new HashMap<>();

  /** The arguments before the first of JMH's options name rows. */
  Jmh(String[] arguments) throws CommandLineOptionException {
    rows = Arrays.stream(arguments).takeWhile(argument -> !argument.startsWith("-")).toList();
    options = new CommandLineOptions(Arrays.copyOfRange(arguments, rows.size(), arguments.length));
  }

  /** Those of a suite's rows that were asked for; all, if none was. */
  List<String> chosenRows(List<String> known) {
    if (!known.containsAll(rows)) {
      throw new IllegalArgumentException(
          "Cannot run " + rows + ". The rows are: " + String.join(", ", known));
    }
    return rows.isEmpty() ? known : rows;
  }

  /** The values that {@code -p} gave a parameter, or else these. */
  List<String> values(String parameter, List<String> usual) {
    return List.copyOf(options.getParameter(parameter).orElse(usual));
  }

  /** The median time of one method with these parameters, which is measured at the first call. */
  double measureOnce(Class<?> type, String method, Map<String, String> parameters)
      throws RunnerException {
    return medianOf(runOnce(type, method, parameters));
  }

  /**
   * The time of each of these methods in the fastest iteration of several forks. The methods take
   * turns, so that a slow minute of the machine does not fall on one alone.
   */
  Map<String, Double> measureInTurn(
      Class<?> type, List<String> methods, Map<String, String> parameters) throws RunnerException {
    Map<String, Double> times = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (String method : methods) {
        measured.remove(List.of(type, method, parameters));
        times.merge(method, fastestOnce(type, method, parameters), Math::min);
      }
    }
    return times;
  }

  /** The same for its fastest iteration, which a slow spell of the machine moves least. */
  double fastestOnce(Class<?> type, String method, Map<String, String> parameters)
      throws RunnerException {
    return runOnce(type, method, parameters).getPrimaryResult().getStatistics().getMin();
  }

  /** The bytes that one call allocated in that same measurement. */
  double allocatedOnce(Class<?> type, String method, Map<String, String> parameters)
      throws RunnerException {
    return allocationOf(runOnce(type, method, parameters));
  }

  private RunResult runOnce(Class<?> type, String method, Map<String, String> parameters)
      throws RunnerException {
    List<Object> key = List.of(type, method, parameters);
    RunResult result = measured.get(key);
    if (result == null) {
      System.err.println("Measuring " + method + " " + parameters);
      OptionsBuilder one = new OptionsBuilder();
      one.parent(options)
          .jvmArgsPrepend(STEADY_MEMORY)
          .include(Pattern.quote(type.getName() + "." + method) + "$")
          .addProfiler(GCProfiler.class)
          .verbosity(options.verbosity().orElse(VerboseMode.SILENT))
          .shouldFailOnError(true);
      parameters.forEach(one::param);
      result = new Runner(one.build()).runSingle();
      measured.put(key, result);
    }
    return result;
  }

  private static double medianOf(RunResult result) {
    return result.getPrimaryResult().getStatistics().getPercentile(50);
  }

  /** The median leaves out the last iteration, in which the results are checked. */
  private static double allocationOf(RunResult result) {
    return requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
        .getStatistics()
        .getPercentile(50);
  }

  void measure(Class<?> benchmarks) throws RunnerException {
    OptionsBuilder all = new OptionsBuilder();
    all.parent(options)
        .jvmArgsPrepend(STEADY_MEMORY)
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
    return medianOf(find(method, parameter));
  }

  /** The bytes that one call of a method allocates. */
  double allocated(String method, Object parameter) {
    return allocationOf(find(method, parameter));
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
