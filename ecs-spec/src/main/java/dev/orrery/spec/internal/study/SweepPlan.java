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
 * The validated plan of a parameter sweep, which runs one world spec for every combination of some
 * resource values and seeds.
 *
 * <p>Runs are numbered from 0, as in nested loops. The outermost loop is over {@code points}, then
 * come the {@code sample} and the resources under {@code vary} in name order, and the innermost is
 * over the seeds.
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

  /** The sweep request as it was sent. */
  public final Node asked;

  /**
   * Everything that was resolved when the sweep was requested: the {@code world} spec, the {@code
   * resources} that came with it, the {@code sampled} points and the {@code warnings}. It is stored
   * so that a later release cannot change a sweep that is half done.
   */
  private final Node settled;

  /**
   * The dimensions of the sweep, each a list of choices. A run takes one choice from each, and a
   * choice sets one or more resources.
   */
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

  /** Validates the top-level keys of a sweep request, and returns its name. */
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

  /**
   * Plans a sweep. It throws on an error that would fail every run, or every run that uses some
   * value.
   */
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
    // Check two runs, since set-up overwriting a resource goes unnoticed in a run that has the same
    // value.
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

  /** Returns warnings about things in the sweep that are allowed but probably unintended. */
  public List<String> warnings() {
    return settled.get("warnings").elements().stream().map(Node::text).toList();
  }

  /** Returns the number of runs. */
  public int total() {
    return total;
  }

  /** The most samples that one run gives, give or take one. */
  public long rowsPerRun() {
    return run.sampleEvery() == 0 ? 1 : run.ticks() / run.sampleEvery() + 1;
  }

  /** Serializes the plan for {@link #read}. */
  public String write() {
    return ExactJson.write(Json.object("asked", asked.value(), "settled", settled.value()));
  }

  /**
   * Parses a stored plan. The older format 1 holds only the request, with its world spec inline.
   */
  public static SweepPlan read(String text) {
    Node stored = ExactJson.read(text);
    if (stored.get("asked").isPresent()) {
      return new SweepPlan(Node.root(stored.get("asked").value()), stored.get("settled"));
    }
    Map<String, @Nullable Object> world = new LinkedHashMap<>(stored.get("world").map());
    world.putIfAbsent("name", stored.get("name").value());
    return new SweepPlan(stored, Node.root(Json.object("world", world)));
  }

  /** Returns the column names of the results, which are all distinct. */
  public List<String> columns() {
    return Stream.of(headingColumns(), List.of("tick"), probes(), List.of("error"))
        .flatMap(List::stream)
        .toList();
  }

  List<String> probes() {
    return List.copyOf(world().get("probes").members().keySet());
  }

  /** Returns the columns of each of the world's tables, as far as they are known before a run. */
  public SortedMap<String, List<String>> tables() {
    SortedMap<String, List<String>> tables = new TreeMap<>();
    world()
        .get("tables")
        .members()
        .forEach((table, node) -> tables.put(table, TableSpec.columnNames(node)));
    return tables;
  }

  /**
   * Returns a table's columns, preceded by those that {@link #heading} adds. A table column whose
   * name clashes with one of those is prefixed with the table's name.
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

  /** Returns a function that prepends a run's number, seed and varied values to a row. */
  public UnaryOperator<List<@Nullable Object>> heading(int number) {
    List<@Nullable Object> heading = new ArrayList<>(List.of(number, seedOf(number)));
    valuesOf(number).values().forEach(value -> heading.add(value.value()));
    return row -> {
      List<@Nullable Object> cells = new ArrayList<>(heading);
      cells.addAll(row);
      return cells;
    };
  }

  /**
   * Builds the world of a run, exactly as the URL parameters {@code seed} and {@code res.*} would.
   */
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
