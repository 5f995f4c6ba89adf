package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Components;
import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.expression.Context;
import dev.orrery.spec.internal.expression.Expression;
import dev.orrery.spec.internal.expression.Scope;
import dev.orrery.spec.internal.expression.Sort;
import dev.orrery.spec.internal.expression.Unit;
import dev.orrery.spec.internal.rules.RuleSpec;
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

/** A world spec that is checked as far as it can be without building the world. */
public final class WorldDefinition {
  /** The highest pace, in ticks a second. */
  public static final double MAX_TICK_RATE = 1000;

  /** The largest magnitude of a seed, which every JSON reader holds exactly. */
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
          "view");
  private static final List<String> FIXED = List.of("modules", "space", "view");

  private final Node root;
  private final String name;
  private final String description;
  private final double tickRate;
  private final double dt;
  private final boolean paused;
  private final long seed;
  private final boolean strict;
  private final SpaceSpec space;
  private final List<EntitySpec> entities;
  private final SortedMap<String, String> resourceOverrides;

  /**
   * Reads a world spec.
   *
   * @param resourceOverrides values, as typed in a URL, that take the place of the spec's own
   */
  public WorldDefinition(Node root, Map<String, String> resourceOverrides) {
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
    this.space = SpaceSpec.parse(root.get("space"));
    this.entities = EntitySpec.parseAll(root.get("entities"));
    this.resourceOverrides = new TreeMap<>(resourceOverrides);
  }

  /** The world's name. */
  public String name() {
    return name;
  }

  /** Free text about it. */
  public String description() {
    return description;
  }

  /** Its first pace, in ticks per wall-clock second. */
  public double tickRate() {
    return tickRate;
  }

  /** This spec with another first pace. */
  public WorldDefinition withTickRate(double pace) {
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(root.map());
    spec.put("tickRate", pace);
    spec.put("dt", dt);
    return new WorldDefinition(Node.root(spec), resourceOverrides);
  }

  /** Whether it starts paused. */
  public boolean paused() {
    return paused;
  }

  /**
   * A world at tick 0.
   *
   * @param failure what an observing rule or a probe threw as it was set up, or null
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
    Simulation simulation = simulate(world, world, limits);
    declareComponents(world.getComponents());
    Map<String, ResourceSpec> references = setResources(world.getResources());
    define(simulation, true);

    List<SystemFailedException> failures = new ArrayList<>();
    simulation.write(() -> simulation.spawn(entities, false));
    references.forEach((key, resource) -> resource.applyTo(world.getResources(), key));
    overrideResources(world.getResources(), true);
    settle(world::flush, failures);
    for (Node rule : root.get("setup").oneOrMany()) {
      simulation.write(() -> simulation.rules().runOnce(RuleSpec.parse(rule, "setup")));
      settle(world::flush, failures);
    }
    defineGroupsAndProbes(simulation);
    checkView(simulation.context());
    settle(simulation.probes()::sample, failures);
    return new Built(
        simulation,
        failures.isEmpty() ? null : failures.get(0),
        Stream.concat(
                space.warnings(simulation.context()).stream(),
                world.access().upgrades().opaqueWarnings().stream())
            .toList());
  }

  /**
   * Gives a saved world its definitions again. The entities and set-up of the spec play no part.
   */
  Simulation restore(
      Snapshot snapshot, Collection<? extends WorldModule> offered, WorldLimits limits) {
    World.Builder builder = builder(offered, limits);
    Simulation simulation =
        simulate(builder.restore(snapshot.withSeed(seed)), builder.build(), limits);
    define(simulation, false);
    defineGroupsAndProbes(simulation);
    return simulation;
  }

  private void defineGroupsAndProbes(Simulation simulation) {
    root.get("groups").members().forEach(simulation.filters()::define);
    root.get("probes").members().forEach(simulation.probes()::define);
  }

  World.Builder builder(Collection<? extends WorldModule> offered, WorldLimits limits) {
    World.Builder builder = World.builder().seed(seed).strict(strict);
    root.get("tickRate").at(() -> builder.dt(dt));
    builder.maxEntities(limits.entities()).maxComponents(limits.definitions());
    Modules.addTo(builder, root.get("modules"), offered);
    return builder;
  }

  /** The blank world has the same modules as the other, and nothing else. */
  private Simulation simulate(World world, World blank, WorldLimits limits) {
    long sampleEvery = root.get("sampleEvery").whole(1, 1, Long.MAX_VALUE);
    Map<String, @Nullable Object> settings =
        Json.object(
            "dt", world.getDt(), "seed", seed, "strict", strict, "sampleEvery", sampleEvery);
    FIXED.stream()
        .filter(key -> root.get(key).isPresent())
        .forEach(key -> settings.put(key, root.get(key).value()));
    Context context =
        space.node().get("component").at(() -> new Context(world, space.path(), space.geometry()));
    Set<String> ofModules = blank.getComponents().getTypes().keySet();
    return new Simulation(context, ofModules, strict, sampleEvery, settings, limits);
  }

  /** All types are known before any expression is typed, and rules observe the first entities. */
  private void define(Simulation simulation, boolean isNew) {
    Map<String, EntitySpec> prefabs = new LinkedHashMap<>();
    root.get("prefabs").members().forEach((key, node) -> prefabs.put(key, EntitySpec.parse(node)));
    simulation.prefabs().defineAll(prefabs);
    List<Node> rules = root.get("rules").elements();
    simulation.rules().checkRoomFor(rules);
    if (!rules.isEmpty() || !prefabs.isEmpty() || space.node().isPresent()) {
      entities.forEach(spec -> spec.inferComponents(simulation.world()));
    }
    if (isNew) {
      space.check(simulation.context());
    }
    prefabs.keySet().forEach(simulation.prefabs()::plan);
    for (Node node : rules) {
      RuleSpec rule = RuleSpec.parse(node, null);
      if (!simulation.rules().put(rule)) {
        throw WorldException.conflict("Two rules are named '" + rule.name() + "'. Rename one.")
            .within(node.get("name").path());
      }
    }
    simulation.rules().install();
  }

  private void checkView(Context context) {
    Node view = root.get("view").allowing("a view", List.of("color", "size", "heading", "label"));
    Map<String, Sort> sorts =
        Map.of("color", Sort.STRING, "size", Sort.FLOAT, "heading", Sort.VEC2);
    Scope scope = new Unit(context, true).scope();
    view.members()
        .forEach(
            (key, node) -> {
              Sort sort = sorts.get(key);
              var unused =
                  sort == null
                      ? scope.any(Expression.parse(node))
                      : scope.of(sort, Expression.parse(node));
            });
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

  /** Sets the resources but for those that may name entities, which it declares and returns. */
  private Map<String, ResourceSpec> setResources(Resources resources) {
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
    overrideResources(resources, false);
    return references;
  }

  private void overrideResources(Resources resources, boolean references) {
    resourceOverrides.forEach(
        (key, text) -> {
          Type type = resources.typeOf(key);
          if (type == null) {
            throw WorldException.unknown(
                WorldException.Kind.INVALID, "resource", key, resources.getTypes().keySet());
          }
          try {
            if (TypeSpec.holdsEntities(type) == references) {
              boolean literal =
                  type.getKind() == Type.Kind.STRING || type.getKind() == Type.Kind.DECIMAL;
              resources.set(
                  key, literal ? text : Documents.read(text, Format.YAML, DocumentLimits.DEFAULT));
            }
          } catch (WorldException | DocumentException e) {
            throw WorldException.invalid("In the parameter res." + key + ": " + e.getMessage());
          }
        });
  }

  /** The members of a mapping whose keys ignore letter case. */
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
