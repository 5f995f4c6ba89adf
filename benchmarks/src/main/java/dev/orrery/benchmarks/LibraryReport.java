package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.benchmarks.library.Contender;
import dev.orrery.benchmarks.ticks.Script;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.JMException;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the rows of the library suite, and prints them beside their targets. */
final class LibraryReport {
  private static final String ORRERY = "Orrery";
  private static final String AT_RANDOM = "AtRandom";
  private static final List<String> ALL =
      List.of(ORRERY, "artemis-odb", "Fleks", "Dominion", "Ashley");

  /** Ashley searches its list of entities for each that it removes, which would take hours. */
  private static final List<String> DESPAWNING = ALL.subList(0, 4);

  /** Dominion's queries miss entities once a long stretch of them has left a composition. */
  private static final List<String> WITHOUT_DOMINION =
      List.of(ORRERY, "artemis-odb", "Fleks", "Ashley");

  private static final Path CHART = Path.of("benchmarks", "target", "library.svg");

  /** A row against the peers, where Orrery should be {@code target} times as good as the best. */
  private record Row(String name, String work, List<String> libraries, double target) {}

  private static final List<Row> ROWS =
      List.of(
          new Row("tag", "a tick with tags, in order", WITHOUT_DOMINION, 2),
          new Row("tagAtRandom", "a tick with tags, scattered", ALL, 2),
          new Row("component", "a tick with components, in order", WITHOUT_DOMINION, 2),
          new Row("componentAtRandom", "a tick with components, scattered", ALL, 2),
          new Row("renewal", "a tick with despawns and spawns, in order", DESPAWNING, 2),
          new Row("renewalAtRandom", "a tick with despawns and spawns, scattered", DESPAWNING, 2),
          new Row("iterate", "iterate two components", ALL, 3),
          new Row("churned", "iterate after heavy churn", DESPAWNING, 3),
          new Row("archetypes", "iterate over 64 archetypes", ALL, 2),
          new Row("spawn", "spawn", ALL, 1.3),
          new Row("bulkSpawn", "spawn in bulk", ALL, 5),
          new Row("despawn", "despawn", DESPAWNING, 1.3),
          new Row("despawnAtRandom", "despawn, in random order", DESPAWNING, 1.3),
          new Row("bulkDespawn", "despawn in bulk", DESPAWNING, 5),
          new Row("addRemove", "add and remove a component", ALL, 1),
          new Row("addRemoveAtRandom", "add and remove, in random order", ALL, 1),
          new Row("get", "get by entity", ALL, 1),
          new Row("getAtRandom", "get by entity, in random order", ALL, 1),
          new Row("memory", "memory, in bytes", ALL, 1 / 0.6));

  /** The rows whose changes are made inside systems. */
  private static final Map<String, Script.Work> TICKS =
      Map.of(
          "tag",
          Script.Work.TAG,
          "component",
          Script.Work.COMPONENT,
          "renewal",
          Script.Work.RENEWAL);

  private static final List<String> FEATURES = List.of("observed", "parallel");

  private final Jmh jmh;
  private final List<Integer> sizes;
  private final List<String> againstPeers = new ArrayList<>();
  private final List<String> againstOurselves = new ArrayList<>();
  private final List<String> allocations = new ArrayList<>();
  private final List<BarChart.Bar> bars = new ArrayList<>();

  private LibraryReport(Jmh jmh) {
    this.jmh = jmh;
    this.sizes =
        jmh.values("entities", List.of("100000", "1000000")).stream()
            .map(Integer::valueOf)
            .toList();
  }

  static void report(Jmh jmh) throws RunnerException, JMException, IOException {
    List<String> chosen =
        jmh.chosenRows(Stream.concat(ROWS.stream().map(Row::name), FEATURES.stream()).toList());
    LibraryReport report = new LibraryReport(jmh);
    for (Row row : ROWS) {
      if (chosen.contains(row.name)) {
        report.compare(row);
      }
    }
    if (chosen.contains("observed")) {
      report.feature("observed", "1% observed, against unobserved", 0.5);
    }
    if (chosen.contains("parallel")) {
      report.feature("parallel", "heavy system, two threads against one", 1.7);
    }
    report.print();
  }

  private void compare(Row row) throws RunnerException, JMException {
    for (int entities : sizes) {
      Map<String, Double> costs = new LinkedHashMap<>();
      for (String library : jmh.values("library", ALL)) {
        if (row.libraries.contains(library)) {
          costs.put(library, cost(row.name, library, entities));
        }
      }
      StringBuilder line = new StringBuilder(format("| %s | %,d |", row.work, entities));
      for (String library : ALL) {
        line.append(costs.containsKey(library) ? format(" %,.2f |", costs.get(library)) : " – |");
      }
      Double ours = costs.remove(ORRERY);
      if (ours != null && isTick(row.name)) {
        // A tenth of the entities get two commands each.
        double bytes =
            jmh.allocatedOnce(
                TickBenchmark.class, "tick", tickParameters(row.name, ORRERY, entities));
        allocations.add(
            format("| %s | %,d | %,.2f |", row.work, entities, bytes / (entities / 5.0)));
      }
      if (ours == null || costs.isEmpty()) {
        againstPeers.add(line + " – | – | – |");
        continue;
      }
      double ratio = Collections.min(costs.values()) / ours;
      againstPeers.add(line + verdict(row.work, entities, ratio, row.target));
      if (row.name.equals("iterate") || row.name.equals("churned")) {
        double bare = perEntity(LibraryBenchmark.class, "bareArrays", entities, Map.of());
        compareWithOurs(row.work + ", against bare arrays", entities, ours, bare, 1 / 1.2);
      }
    }
  }

  private double cost(String row, String library, int entities)
      throws RunnerException, JMException {
    if (row.equals("memory")) {
      return bytesPerEntity(library, entities);
    }
    if (isTick(row)) {
      return jmh.measureOnce(TickBenchmark.class, "tick", tickParameters(row, library, entities))
          / entities;
    }
    // No peer spawns in bulk any faster than it does one by one.
    String method = row.equals("bulkSpawn") && !library.equals(ORRERY) ? "spawn" : row;
    String atRandom = Boolean.toString(method.endsWith(AT_RANDOM));
    return perEntity(
        LibraryBenchmark.class,
        method.replace(AT_RANDOM, ""),
        entities,
        Map.of("library", library, "atRandom", atRandom));
  }

  private static boolean isTick(String row) {
    return TICKS.containsKey(row.replace(AT_RANDOM, ""));
  }

  private static Map<String, String> tickParameters(String row, String library, int entities) {
    return Map.of(
        "library", library,
        "entities", Integer.toString(entities),
        "work", requireNonNull(TICKS.get(row.replace(AT_RANDOM, ""))).name(),
        "scattered", Boolean.toString(row.endsWith(AT_RANDOM)));
  }

  private void feature(String method, String work, double target) throws RunnerException {
    for (int entities : sizes) {
      double with = perEntity(FeatureBenchmark.class, method, entities, Map.of("with", "true"));
      double without = perEntity(FeatureBenchmark.class, method, entities, Map.of("with", "false"));
      compareWithOurs(work, entities, with, without, target);
    }
  }

  private void compareWithOurs(String work, int entities, double ns, double other, double target) {
    againstOurselves.add(
        format("| %s | %,d | %,.2f | %,.2f |", work, entities, ns, other)
            + verdict(work, entities, other / ns, target));
  }

  private double perEntity(Class<?> type, String method, int entities, Map<String, String> more)
      throws RunnerException {
    Map<String, String> parameters = new LinkedHashMap<>(more);
    parameters.put("entities", Integer.toString(entities));
    return jmh.measureOnce(type, method, parameters) / entities;
  }

  private static double bytesPerEntity(String library, int entities) throws JMException {
    int[] slots = IntStream.range(0, entities).toArray();
    // The library's classes and their static data are not the entities'.
    Contender.of(library, 1).close();
    long before = Memory.liveBytes();
    Contender world = Contender.of(library, entities);
    world.spawn(slots);
    world.move();
    world.forgetHandles();
    try {
      return (double) (Memory.liveBytes() - before) / entities;
    } finally {
      Reference.reachabilityFence(slots);
      Reference.reachabilityFence(world);
      world.close();
    }
  }

  private String verdict(String work, int entities, double ratio, double target) {
    bars.add(new BarChart.Bar(work, format("%,d", entities), ratio, target));
    return format(" %,.2f × | %.2f × | %s |", ratio, target, ratio >= target ? "yes" : "**no**");
  }

  private void print() throws IOException {
    if (!againstPeers.isEmpty()) {
      System.out.println(
          "\nNanoseconds for each entity. The ratio is the best peer's cost over Orrery's.\n");
      System.out.println(
          "| work | entities | " + String.join(" | ", ALL) + " | ratio | target | met |");
      System.out.println("|---".repeat(ALL.size() + 5) + "|");
      againstPeers.forEach(System.out::println);
    }
    if (!againstOurselves.isEmpty()) {
      System.out.println(
          "\nNanoseconds for each entity. The ratio is the other's cost over this one's.\n");
      System.out.println("| work | entities | this | the other | ratio | target | met |");
      System.out.println("|---".repeat(7) + "|");
      againstOurselves.forEach(System.out::println);
    }
    if (!allocations.isEmpty()) {
      System.out.println(
          "\nBytes that a whole tick of Orrery allocates, for each of its commands.\n");
      System.out.println("| work | entities | bytes |\n|---|---|---|");
      allocations.forEach(System.out::println);
    }
    if (!bars.isEmpty()) {
      Files.createDirectories(requireNonNull(CHART.getParent()));
      Files.writeString(
          CHART, BarChart.svg("Orrery against the best peer, or against what the row names", bars));
      System.out.println("\nThe chart is in " + CHART + ".");
    }
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
