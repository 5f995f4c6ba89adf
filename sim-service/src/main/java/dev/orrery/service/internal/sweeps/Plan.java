package dev.orrery.service.internal.sweeps;

import dev.orrery.ecs.Resources;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.worlds.Condition;
import dev.orrery.service.internal.worlds.WorldFactory;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Expression;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What a sweep is to run. Runs are numbered from 0: resources by name, and seeds fastest. */
final class Plan {
  private static final int MAX_RUNS = 100_000;
  private static final long MAX_TICKS = 10_000_000;
  private static final long MAX_ROWS_PER_RUN = 100_001;
  private static final long MAX_ROWS = 20_000_000;
  private static final List<String> KEYS =
      List.of("name", "world", "vary", "seeds", "ticks", "until", "sampleEvery");

  final String name;
  final long ticks;
  final @Nullable Expression until;

  /** 0 if only the last tick is sampled. */
  final long sampleEvery;

  private final Node root;
  private final SortedMap<String, List<Node>> vary = new TreeMap<>();
  private final List<Long> seeds;
  private final int total;

  /** Reads a sweep whose world is written out. */
  Plan(Node root) {
    this.root = root.allowing("a sweep", KEYS);
    this.name = required("name", "my-sweep").name();
    required("world", "epidemic").map();
    this.ticks = required("ticks", "100").whole(1, 0, MAX_TICKS);
    this.until = Expression.parseIfPresent(root.get("until"));
    this.sampleEvery = root.get("sampleEvery").whole(0, 1, Long.MAX_VALUE);
    this.seeds = parseSeeds();
    double runs = seeds.size();
    for (Map.Entry<String, Node> varied : root.get("vary").members().entrySet()) {
      List<Node> values = varied.getValue().oneOrMany();
      if (values.isEmpty()) {
        throw varied.getValue().expected("a list of one or more values");
      }
      vary.put(varied.getKey(), values);
      runs *= values.size();
    }
    if (runs > MAX_RUNS) {
      throw past(
          "vary",
          "This is %d runs, and a sweep may have %d. Split it.".formatted((long) runs, MAX_RUNS));
    }
    this.total = (int) runs;
    long rows = sampleEvery == 0 ? 1 : ticks / sampleEvery + 1;
    if (rows > MAX_ROWS_PER_RUN || rows * total > MAX_ROWS) {
      throw past(
          "sampleEvery",
          "A run may give %d rows, and a sweep %d. Raise sampleEvery."
              .formatted(MAX_ROWS_PER_RUN, MAX_ROWS));
    }
  }

  private Node required(String key, String example) {
    if (!root.get(key).isPresent()) {
      throw root.get(key)
          .refuse("A sweep needs %s. Add it, such as %s: %s.".formatted(key, key, example));
    }
    return root.get(key);
  }

  private List<Long> parseSeeds() {
    Node given = root.get("seeds");
    if (!given.isPresent()) {
      return List.of(seed(world().get("seed")));
    }
    if (!(given.value() instanceof List)) {
      return LongStream.range(0, given.whole(1, 1, MAX_RUNS)).boxed().toList();
    }
    if (given.elements().isEmpty()) {
      throw given.expected("a count, or a list of one or more seeds");
    }
    return given.elements().stream().map(Plan::seed).toList();
  }

  private static long seed(Node node) {
    return node.whole(0, -WorldDefinition.MAX_SEED, WorldDefinition.MAX_SEED);
  }

  private static WorldException past(String key, String message) {
    return new WorldException(WorldException.Kind.LIMIT, message).within(List.of(key));
  }

  private Node world() {
    return root.get("world");
  }

  int total() {
    return total;
  }

  /** The text that {@link #read} takes. */
  String write() {
    return ExactJson.write(root.value());
  }

  static Plan read(String text) {
    return new Plan(ExactJson.read(text));
  }

  /** The columns of the results, no two of which may have one name. */
  List<String> columns() {
    List<String> columns = new ArrayList<>(List.of("run", "seed"));
    columns.addAll(vary.keySet());
    columns.add("tick");
    columns.addAll(world().get("probes").members().keySet());
    columns.add("error");
    return columns;
  }

  int probeCount() {
    return world().get("probes").map().size();
  }

  /** The cells with which each row of a run begins. */
  List<@Nullable Object> heading(int run) {
    List<@Nullable Object> cells = new ArrayList<>(List.of(run, seedOf(run)));
    valuesOf(run).values().forEach(value -> cells.add(value.value()));
    return cells;
  }

  /** The world of a run, just as the parameters seed and res.… would make it. */
  WorldDefinition definition(int run) {
    Map<String, String> overrides = new TreeMap<>();
    valuesOf(run).forEach((resource, value) -> overrides.put(resource, asParameter(value)));
    return definition(seedOf(run), overrides);
  }

  private WorldDefinition definition(long seed, Map<String, String> overrides) {
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(world().map());
    spec.putIfAbsent("name", name);
    spec.put("seed", seed);
    return new WorldDefinition(world().withValue(spec), overrides);
  }

  private static String asParameter(Node value) {
    return value.value() instanceof String text ? text : Json.toText(value.value());
  }

  private long seedOf(int run) {
    return seeds.get(run % seeds.size());
  }

  private SortedMap<String, Node> valuesOf(int run) {
    SortedMap<String, Node> values = new TreeMap<>();
    int stride = total;
    for (Map.Entry<String, List<Node>> varied : vary.entrySet()) {
      int count = varied.getValue().size();
      stride /= count;
      values.put(varied.getKey(), varied.getValue().get(run / stride % count));
    }
    return values;
  }

  /** Refuses what would make every run fail, or every run with some value. */
  void check(WorldFactory factory) {
    Simulation simulation = factory.build(definition(seeds.get(0), Map.of())).simulation();
    Resources resources = simulation.world().getResources();
    vary.forEach(
        (resource, values) -> {
          if (resources.typeOf(resource) == null) {
            throw WorldException.unknown(
                    WorldException.Kind.INVALID,
                    "resource",
                    resource,
                    resources.getTypes().keySet())
                .within(List.of("vary", resource));
          }
          values.forEach(value -> value.performNamed(() -> resources.set(resource, value.value())));
        });
    if (until != null) {
      var unused = new Condition(simulation, until);
    }
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String column : columns()) {
      if (!seen.add(column)) {
        throw (vary.containsKey(column) ? root.get("vary") : world().get("probes"))
            .get(column)
            .refuse(
                "The results would have two columns named '%s'. Rename the probe or the resource."
                    .formatted(column));
      }
    }
  }
}
