package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Components;
import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.functions.BuiltIns;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.UserFunctions;
import dev.orrery.spec.internal.rules.RuleSpec;
import dev.orrery.spec.internal.rules.RunReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parsed world spec, from which a {@link Simulation} is built.
 *
 * <p>The constructor validates what it can without a world. {@link #build} does the rest in
 * dependency order: components and resources, the space and layers, functions, prefabs and rules,
 * the initial entities, the {@code setup} rules, and last the definitions that only observe the
 * world, such as groups and probes.
 */
public final class WorldDefinition {
  /** The highest tick rate, in ticks per second. */
  public static final double MAX_TICK_RATE = 1000;

  /** The largest magnitude of a seed. Every JSON parser represents integers up to this exactly. */
  public static final long MAX_SEED = (1L << 53) - 1;

  private static final List<String> KEYS =
      List.of(
          "name",
          "description",
          "tickRate",
          "dt",
          "paused",
          "seed",
          "strict",
          "modules",
          "components",
          "resources",
          "prefabs",
          "entities",
          "setup",
          "groups",
          "rules",
          "probes",
          "sampleEvery",
          "space",
          "view",
          "layers",
          "functions",
          "invariants",
          "tables",
          "players",
          "clock");
  static final List<String> SETTINGS = List.of("modules", "space", "view", "players", "clock");

  private final Node root;
  private final String name;
  private final String description;
  private final double tickRate;
  private final double dt;
  private final boolean paused;
  private final long seed;
  private final boolean strict;

  private final InitialEntities entities;
  private final ResourceOverrides resourceOverrides;
  private final @Nullable Origin origin;

  /**
   * Parses a world spec.
   *
   * @param resourceOverrides replacements for the spec's resource values, as text in the form of
   *     URL parameters
   */
  public WorldDefinition(Node root, Map<String, String> resourceOverrides) {
    this(root, resourceOverrides, null);
  }

  /** Parses a world spec for a world that keeps its {@link Origin}, so that it can be restarted. */
  public WorldDefinition(
      Node root, Map<String, String> resourceOverrides, @Nullable Origin origin) {
    this(root, ResourceOverrides.of(resourceOverrides), origin);
  }

  /** Parses a world spec, with resource overrides that are applied in a given order. */
  public WorldDefinition(Node root, ResourceOverrides resourceOverrides, @Nullable Origin origin) {
    this.origin = origin;
    this.root = root.allowing("a world spec", KEYS);
    if (!root.get("name").isPresent()) {
      throw root.get("name").refuse("A world needs a name. Add one, such as name: my-world.");
    }
    this.name = root.get("name").name();
    this.description = Objects.requireNonNullElse(root.get("description").textOrNull(), "");
    this.tickRate = root.get("tickRate").positive(20, MAX_TICK_RATE);
    this.dt = root.get("dt").positive(1 / tickRate, Double.MAX_VALUE);
    this.paused = root.get("paused").bool(false);
    this.seed = root.get("seed").whole(0, -MAX_SEED, MAX_SEED);
    this.strict = root.get("strict").bool(false);
    if (!SpaceSpec.hasExpressions(root.get("space"))) {
      SpaceSpec.parse(root.get("space"));
    }
    this.entities = new InitialEntities(root.get("entities"));
    this.resourceOverrides = resourceOverrides;
  }

  /** The spec as it is written. */
  public Node spec() {
    return root;
  }

  /** The world's name. */
  public String name() {
    return name;
  }

  /** The world's description; empty if the spec has none. */
  public String description() {
    return description;
  }

  /** The initial tick rate, in ticks per wall-clock second. */
  public double tickRate() {
    return tickRate;
  }

  /** Returns a copy with another initial tick rate and the same {@code dt}. */
  public WorldDefinition withTickRate(double pace) {
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(root.map());
    spec.put("tickRate", pace);
    spec.put("dt", dt);
    return new WorldDefinition(Node.root(spec), resourceOverrides, origin);
  }

  /** The name of the resource in which a host keeps the real time; null if there is none. */
  public @Nullable String clock() {
    return root.get("clock").textOrNull();
  }

  /** Whether the world starts paused. */
  public boolean paused() {
    return paused;
  }

  /**
   * A newly built world, with the warnings from building it.
   *
   * @param failure the first exception that an observing rule or a probe threw during set-up, or
   *     null
   */
  public record Built(
      Simulation simulation, @Nullable SystemFailedException failure, List<String> warnings) {}

  /**
   * Builds the world.
   *
   * @param offered the modules that the spec may ask for; those it asks for are installed in its
   *     order
   */
  public Built build(Collection<? extends WorldModule> offered, WorldLimits limits) {
    return build(builder(offered, limits), limits);
  }

  Built build(World.Builder builder, WorldLimits limits) {
    World world = root.get("modules").at(builder::build);
    Set<String> ofModules = world.getComponents().getTypes().keySet();
    declareComponents(world.getComponents());
    String clock = clock();
    if (clock != null) {
      root.get("clock").perform(() -> world.getResources().declare(clock, Type.parse("timestamp")));
    }
    Map<String, ResourceSpec> references = setResources(world);
    SpaceSpec space = space(world);
    Simulation simulation = simulate(world, space, ofModules, limits);
    List<SystemFailedException> failures = new ArrayList<>();
    List<String> traps =
        simulation
            .context()
            .warnings()
            .during(
                () ->
                    simulation
                        .tables()
                        .settingUp(() -> setUp(simulation, space, limits, references, failures)));
    simulation.setOrigin(origin);
    return new Built(
        simulation,
        failures.isEmpty() ? null : failures.get(0),
        Stream.of(
                space.warnings(simulation.context()),
                world.access().upgrades().opaqueWarnings(),
                traps)
            .flatMap(List::stream)
            .toList());
  }

  private SpaceSpec space(World world) {
    Node node = root.get("space");
    return SpaceSpec.parse(SpaceSpec.hasExpressions(node) ? SpaceSpec.resolve(node, world) : node);
  }

  private void setUp(
      Simulation simulation,
      SpaceSpec space,
      WorldLimits limits,
      Map<String, ResourceSpec> references,
      List<SystemFailedException> failures) {
    World world = simulation.world();
    Node layers = root.get("layers");
    distinct(layers).forEach(simulation.layers()::declare);
    List<EntitySpec> initial = entities.in(simulation.context(), limits);
    define(simulation, space, initial);
    layers.map().keySet().forEach(name -> simulation.layers().fill(name, layers.get(name)));
    defineTables(simulation, true);
    simulation.write(() -> simulation.spawn(initial, false));
    references.forEach((key, resource) -> resource.applyTo(world.getResources(), key));
    resourceOverrides.applyTo(world, TypeSpec::holdsEntities);
    settle(world::flush, failures);
    Map<String, String> overridden = resourceOverrides.valuesIn(world);
    runSetup(simulation, failures);
    resourceOverrides
        .valuesIn(world)
        .forEach(
            (path, value) -> {
              if (!value.equals(overridden.get(path))) {
                simulation
                    .context()
                    .warnings()
                    .add(
                        root.get("setup"),
                        "It overwrites the value that was given for res.%s. Have it write another resource."
                            .formatted(path));
              }
            });
    defineGroupsAndProbes(simulation);
    ViewSpec.check(root.get("view"), simulation.context());
    ViewSpec.warnOfRanges(root.get("resources"), simulation.context().warnings());
    settle(simulation.probes()::sample, failures);
  }

  private void runSetup(Simulation simulation, List<SystemFailedException> failures) {
    World world = simulation.world();
    for (Node rule : root.get("setup").oneOrMany()) {
      RunReport report =
          simulation.write(() -> simulation.rules().runOnce(RuleSpec.parse(rule, "setup")));
      if (report.skipped() > 0) {
        simulation
            .context()
            .warnings()
            .add(
                rule,
                "%d of its effects were skipped. %s Put an if around them, or use coalesce."
                    .formatted(report.skipped(), report.lastSkip()));
      }
      settle(world::flush, failures);
    }
  }

  /**
   * Restores a world from a snapshot and adds this spec's definitions to it. The spec's entities
   * and set-up are ignored.
   */
  Simulation restore(
      Snapshot snapshot, Collection<? extends WorldModule> offered, WorldLimits limits) {
    World.Builder builder = builder(offered, limits);
    World world = builder.restore(snapshot.withSeed(seed));
    Simulation simulation =
        simulate(world, space(world), builder.build().getComponents().getTypes().keySet(), limits);
    define(simulation, null, List.of());
    defineTables(simulation, true);
    defineGroupsAndProbes(simulation);
    return simulation;
  }

  private void defineGroupsAndProbes(Simulation simulation) {
    root.get("groups").members().forEach(simulation.filters()::define);
    root.get("probes").members().forEach(simulation.probes()::define);
    root.get("invariants").members().forEach(simulation.invariants()::define);
    defineTables(simulation, false);
    simulation.definePlayers(root.get("players"));
  }

  /**
   * Defines either the event tables or the others. Event tables are defined before set-up, so that
   * they record its events. The others come after it, since they may read components that it
   * creates.
   */
  private void defineTables(Simulation simulation, boolean ofEvents) {
    root.get("tables")
        .members()
        .forEach(
            (table, node) -> {
              if (node.get("event").isPresent() == ofEvents) {
                simulation.tables().define(table, node);
              }
            });
    simulation.tables().install();
  }

  World.Builder builder(Collection<? extends WorldModule> offered, WorldLimits limits) {
    World.Builder builder = World.builder().seed(seed).strict(strict);
    root.get("tickRate").at(() -> builder.dt(dt));
    builder.maxEntities(limits.entities()).maxComponents(limits.definitions());
    Modules.addTo(builder, root.get("modules"), offered);
    return builder;
  }

  private Simulation simulate(
      World world, SpaceSpec space, Set<String> ofModules, WorldLimits limits) {
    long sampleEvery = root.get("sampleEvery").whole(1, 1, Long.MAX_VALUE);
    Map<String, @Nullable Object> settings =
        Json.object(
            "dt", world.getDt(), "seed", seed, "strict", strict, "sampleEvery", sampleEvery);
    SETTINGS.stream()
        .filter(key -> root.get(key).isPresent())
        .forEach(
            key ->
                settings.put(
                    key, key.equals("space") ? space.node().value() : root.get(key).value()));
    Context context =
        space
            .node()
            .get("component")
            .at(
                () ->
                    new Context(
                        world,
                        BuiltIns.TABLE,
                        space.path(),
                        new Lattice(space.geometry(), space.neighbours()),
                        limits.definitions()));
    return new Simulation(context, ofModules, strict, sampleEvery, settings, limits);
  }

  /**
   * Defines the functions, prefabs and rules. The order ensures that all component types are known
   * before any expression is type-checked, and that rules observe the spawns of the initial
   * entities.
   *
   * @param newSpace the space of a new world, which is validated here; null for a restored world
   */
  private void define(
      Simulation simulation, @Nullable SpaceSpec newSpace, List<EntitySpec> initial) {
    UserFunctions functions = simulation.context().functions();
    root.get("functions").members().forEach(functions::put);
    Map<String, EntitySpec> prefabs = new LinkedHashMap<>();
    root.get("prefabs").members().forEach((key, node) -> prefabs.put(key, EntitySpec.parse(node)));
    simulation.prefabs().defineAll(prefabs);
    List<Node> rules = root.get("rules").elements();

    if (!rules.isEmpty()
        || !prefabs.isEmpty()
        || root.get("space").isPresent()
        || root.get("functions").isPresent()) {
      initial.forEach(spec -> spec.inferComponents(simulation.world()));
    }
    if (newSpace != null) {
      newSpace.check(simulation.context());
    }
    root.get("functions").members().keySet().forEach(functions::check);
    prefabs.keySet().forEach(simulation.prefabs()::plan);
    simulation.rules().addAll(rules);
    simulation.rules().install();
  }

  private static void settle(Runnable work, List<SystemFailedException> failures) {
    try {
      work.run();
    } catch (SystemFailedException e) {
      failures.add(e);
    }
  }

  private void declareComponents(Components components) {
    for (Map.Entry<String, Node> entry : distinct(root.get("components")).entrySet()) {
      Type type = TypeSpec.parse(entry.getValue());
      entry.getValue().perform(() -> components.declare(entry.getKey(), type));
    }
  }

  /**
   * Sets the resources. Those that can refer to entities are only declared, and are returned to be
   * set once the entities exist.
   */
  private Map<String, ResourceSpec> setResources(World world) {
    Resources resources = world.getResources();
    Map<String, ResourceSpec> references = new TreeMap<>();
    for (Map.Entry<String, Node> entry : distinct(root.get("resources")).entrySet()) {
      ResourceSpec resource = ResourceSpec.parse(entry.getValue());
      resource.declare(resources, entry.getKey());
      Type type = resources.typeOf(entry.getKey());
      if (type != null && TypeSpec.holdsEntities(type)) {
        references.put(entry.getKey(), resource);
      } else {
        resource.applyTo(resources, entry.getKey());
      }
    }
    resourceOverrides.applyTo(world, type -> !TypeSpec.holdsEntities(type));
    return references;
  }

  /** Returns the members of a mapping, and throws if two keys differ only in letter case. */
  private static SortedMap<String, Node> distinct(Node mapping) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    SortedMap<String, Node> members = mapping.members();
    members.forEach(
        (key, node) -> {
          if (!seen.add(key)) {
            throw node.refuse("'" + key + "' is there twice: names ignore letter case. Keep one.");
          }
        });
    return members;
  }
}
