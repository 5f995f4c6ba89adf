package dev.orrery.spec.internal.study;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.ResourceOverrides;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.TableSpec;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep is to run. Runs are numbered from 0: points slowest, then the sample, then the
 * varied resources by name, and seeds fastest.
 */
public final class SweepPlan {
  static final int MAX_RUNS = 100_000;
  private static final long MAX_TICKS = 10_000_000;
  private static final long MAX_ROWS_PER_RUN = 100_001;
  private static final long MAX_ROWS = 20_000_000;
  private static final List<String> KEYS =
      List.of(
          "name",
          "world",
          "from",
          "set",
          "vary",
          "points",
          "sample",
          "seeds",
          "ticks",
          "until",
          "sampleEvery");

  public final String name;
  public final RunSchedule run;

  /** The sweep as it was asked for. */
  public final Node asked;

  /**
   * All that was worked out when it was asked for, so that no later release can change it halfway:
   * its {@code world} as a spec, the {@code resources} that came with that, the {@code sampled}
   * points, and the {@code warnings}.
   */
  private final Node settled;

  /** A run takes one choice from each. A choice gives values to one or more resources. */
  private final List<List<Map<String, Node>>> factors = new ArrayList<>();

  private final SortedSet<String> varied = new TreeSet<>();
  private final List<Long> seeds;
  private final int total;

  private SweepPlan(Node asked, Node settled) {
    this.asked = asked;
    this.settled = settled;
    this.name = nameOf(asked);
    this.run =
        new RunSchedule(
            required(asked, "ticks", "100").whole(1, 0, MAX_TICKS),
            Expression.parseIfPresent(asked.get("until")),
            asked.get("sampleEvery").whole(0, 1, Long.MAX_VALUE));
    this.seeds = parseSeeds();
    for (Node points :
        List.of(
            asked.get("points"), asked.get("sample").withValue(settled.get("sampled").value()))) {
      if (points.isPresent()) {
        addFactor(
            points, points.elements().stream().<Map<String, Node>>map(Node::members).toList());
      }
    }
    asked
        .get("vary")
        .members()
        .forEach(
            (path, values) ->
                addFactor(
                    values,
                    values.oneOrMany().stream().map(value -> Map.of(path, value)).toList()));
    double runs = factors.stream().mapToDouble(List::size).reduce(seeds.size(), (a, b) -> a * b);
    if (runs > MAX_RUNS) {
      throw past(
          "vary",
          "This is %d runs, and a sweep may have %d. Split it.".formatted((long) runs, MAX_RUNS));
    }
    this.total = (int) runs;
    if (rowsPerRun() > MAX_ROWS_PER_RUN || rowsPerRun() * total > MAX_ROWS) {
      throw past(
          "sampleEvery",
          "A run may give %d rows, and a sweep %d. Raise sampleEvery."
              .formatted(MAX_ROWS_PER_RUN, MAX_ROWS));
    }
  }

  /** The name of the sweep that is written here, whose keys this checks. */
  public static String nameOf(Node asked) {
    asked.allowing("a sweep", KEYS);
    String name = required(asked, "name", "my-sweep").name();
    if (!asked.get("from").isPresent()) {
      required(asked, "world", "epidemic");
    } else if (asked.get("world").isPresent()) {
      throw asked
          .get("from")
          .refuse(
              "A sweep starts from a world spec, or from a world that is there. Leave out world or from.");
    }
    return name;
  }

  /** Plans a sweep, and refuses what would make every run fail, or every run with some value. */
  public static SweepPlan of(Node asked, Origin.Start start, WorldSource source) {
    Map<String, @Nullable Object> world = new LinkedHashMap<>(start.spec());
    world.putIfAbsent("name", nameOf(asked));
    Map<String, @Nullable Object> settled =
        Json.object("world", world, "resources", start.resources());
    SweepPlan draft = new SweepPlan(asked, Node.root(settled));
    Simulation simulation =
        source
            .make(draft.world(), draft.seeds.get(0), ResourceOverrides.of(start.resources()))
            .simulation();
    if (asked.get("sample").isPresent()) {
      settled.put(
          "sampled", Sampling.points(asked.get("sample"), simulation.world().getResources()));
    }
    SweepPlan plan = new SweepPlan(asked, Node.root(settled));
    plan.checkValues(simulation.world());
    plan.checkColumns();
    settled.put("warnings", plan.findWarnings(source, simulation));
    return plan;
  }

  private static Node required(Node asked, String key, String example) {
    if (!asked.get(key).isPresent()) {
      throw asked
          .get(key)
          .refuse("A sweep needs %s. Add it, such as %s: %s.".formatted(key, key, example));
    }
    return asked.get(key);
  }

  private void addFactor(Node place, List<Map<String, Node>> choices) {
    if (choices.isEmpty()) {
      throw place.expected("a list of one or more values");
    }
    Set<String> paths = choices.get(0).keySet();
    for (int i = 1; i < choices.size(); i++) {
      if (!choices.get(i).keySet().equals(paths)) {
        throw place
            .elements()
            .get(i)
            .refuse(
                "Each point must give the same resources as the first: "
                    + String.join(", ", paths)
                    + ".");
      }
    }
    for (String path : paths) {
      if (varied.stream().anyMatch(other -> overlap(path, other))
          || asked.get("set").map().keySet().stream().anyMatch(path::equalsIgnoreCase)) {
        throw place.refuse("The resource '" + path + "' gets values in two places. Keep one.");
      }
      varied.add(path);
    }
    factors.add(choices);
  }

  /** Whether two paths name the same value, or one names a field of the other. */
  private static boolean overlap(String one, String other) {
    return (one + ".")
        .regionMatches(true, 0, other + ".", 0, Math.min(one.length(), other.length()) + 1);
  }

  private List<Long> parseSeeds() {
    Node given = asked.get("seeds");
    if (!given.isPresent()) {
      return List.of(seed(world().get("seed")));
    }
    if (!(given.value() instanceof List)) {
      return LongStream.range(0, given.whole(1, 1, MAX_RUNS)).boxed().toList();
    }
    if (given.elements().isEmpty()) {
      throw given.expected("a count, or a list of one or more seeds");
    }
    return given.elements().stream().map(SweepPlan::seed).toList();
  }

  private static long seed(Node node) {
    return node.whole(0, -WorldDefinition.MAX_SEED, WorldDefinition.MAX_SEED);
  }

  private static WorldException past(String key, String message) {
    return new WorldException(WorldException.Kind.LIMIT, message).within(List.of(key));
  }

  private void checkValues(World world) {
    asked
        .get("vary")
        .members()
        .forEach(
            (path, values) ->
                values.at(() -> ResourceOverrides.typeAt(world.getResources(), path)));
    Stream.concat(Stream.of(asked.get("set").members()), factors.stream().flatMap(List::stream))
        .forEach(
            choice ->
                choice.forEach(
                    (path, value) -> {
                      value.at(() -> ResourceOverrides.typeAt(world.getResources(), path));
                      value.performNamed(() -> ResourceOverrides.set(world, path, value.value()));
                    }));
  }

  private void checkColumns() {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String column : columns()) {
      if (!seen.add(column)) {
        throw (asked.get("vary").map().containsKey(column)
                ? asked.get("vary")
                : world().get("probes"))
            .get(column)
            .refuse(
                "The results would have two columns named '%s'. Rename the probe or the resource."
                    .formatted(column));
      }
    }
  }

  private List<String> findWarnings(WorldSource source, Simulation simulation) {
    Set<String> warnings =
        new LinkedHashSet<>(
            run.until() == null ? List.of() : new Condition(simulation, run.until()).warnings);
    // Set-up may write the very value that one run has.
    for (int number :
        world().get("setup").isPresent() && total > 1 ? List.of(0, total - 1) : List.of(0)) {
      try {
        start(number, source)
            .warnings()
            .forEach(warning -> warnings.add(warning.replaceFirst("^At /", "At /world/")));
      } catch (WorldException ofThisRun) {
        // The run will report it.
      }
    }
    long own = world().get("sampleEvery").whole(1, 1, Long.MAX_VALUE);
    if (own > 1 && run.sampleEvery() == 0) {
      warnings.add(
          "A sweep ignores the world's sampleEvery, and samples only the last tick. For more, give the sweep sampleEvery: "
              + own
              + ".");
    }
    return List.copyOf(warnings);
  }

  private Node world() {
    return asked.get("world").withValue(settled.get("world").value());
  }

  /** What is allowed in it, but probably not meant. */
  public List<String> warnings() {
    return settled.get("warnings").elements().stream().map(Node::text).toList();
  }

  /** The number of its runs. */
  public int total() {
    return total;
  }

  /** The most samples that one run gives, give or take one. */
  public long rowsPerRun() {
    return run.sampleEvery() == 0 ? 1 : run.ticks() / run.sampleEvery() + 1;
  }

  /** The text that {@link #read} takes. */
  public String write() {
    return ExactJson.write(Json.object("asked", asked.value(), "settled", settled.value()));
  }

  /** The plan in such a text. Format 1 has only what was asked, with its world written out. */
  public static SweepPlan read(String text) {
    Node stored = ExactJson.read(text);
    if (stored.get("asked").isPresent()) {
      return new SweepPlan(Node.root(stored.get("asked").value()), stored.get("settled"));
    }
    Map<String, @Nullable Object> world = new LinkedHashMap<>(stored.get("world").map());
    world.putIfAbsent("name", stored.get("name").value());
    return new SweepPlan(stored, Node.root(Json.object("world", world)));
  }

  /** The columns of the results, no two of which have one name. */
  public List<String> columns() {
    return Stream.of(headingColumns(), List.of("tick"), probes(), List.of("error"))
        .flatMap(List::stream)
        .toList();
  }

  List<String> probes() {
    return List.copyOf(world().get("probes").members().keySet());
  }

  /** For each of its world's tables, the columns that it is known to have. */
  public SortedMap<String, List<String>> tables() {
    SortedMap<String, List<String>> tables = new TreeMap<>();
    world()
        .get("tables")
        .members()
        .forEach((table, node) -> tables.put(table, TableSpec.columnNames(node)));
    return tables;
  }

  /**
   * The columns of a table with those of {@link #heading} in front. One of its own that has the
   * name of such a column is named for the table too.
   */
  public List<String> columnsOf(String table, List<String> own) {
    List<String> heading = headingColumns();
    return Stream.concat(
            heading.stream(),
            own.stream().map(column -> heading.contains(column) ? table + "." + column : column))
        .toList();
  }

  private List<String> headingColumns() {
    return Stream.concat(Stream.of("run", "seed"), varied.stream()).toList();
  }

  /** What puts a run's number, its seed and its varied values in front of a row. */
  public UnaryOperator<List<@Nullable Object>> heading(int number) {
    List<@Nullable Object> heading = new ArrayList<>(List.of(number, seedOf(number)));
    valuesOf(number).values().forEach(value -> heading.add(value.value()));
    return row -> {
      List<@Nullable Object> cells = new ArrayList<>(heading);
      cells.addAll(row);
      return cells;
    };
  }

  /** The world of a run, just as the parameters seed and res.… would make it. */
  WorldDefinition.Built start(int number, WorldSource source) {
    return source.make(
        world(),
        seedOf(number),
        ResourceOverrides.of(asText(settled.get("resources").members()))
            .then(asText(asked.get("set").members()))
            .then(asText(valuesOf(number))));
  }

  private static Map<String, String> asText(Map<String, Node> values) {
    Map<String, String> texts = new TreeMap<>();
    values.forEach((path, value) -> texts.put(path, ResourceOverrides.asText(value.value())));
    return texts;
  }

  private long seedOf(int number) {
    return seeds.get(number % seeds.size());
  }

  private SortedMap<String, Node> valuesOf(int number) {
    SortedMap<String, Node> values = new TreeMap<>();
    int stride = total;
    for (List<Map<String, Node>> choices : factors) {
      stride /= choices.size();
      values.putAll(choices.get(number / stride % choices.size()));
    }
    return values;
  }
}
