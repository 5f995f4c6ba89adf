package dev.orrery.spec.internal.model;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.graph.Graph;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.hierarchy.Inactive;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.rules.Invariants;
import dev.orrery.spec.internal.rules.Probes;
import dev.orrery.spec.internal.rules.Rules;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An engine {@link World} together with the definitions from its spec, such as rules, prefabs,
 * groups, probes and tables.
 *
 * <p>A host drives it through {@link #tick}, {@link #write} and {@link #read}. A write is a
 * transaction: if it throws, or if it leaves a definition that no longer compiles, both the world
 * and the definitions are rolled back.
 *
 * <p>This class is not thread-safe. Only one thread may use it at a time.
 */
public final class Simulation {
  private static final Pattern ID = Pattern.compile("[0-9]{1,18}");

  /** A capture of at least this many entities is first announced to the memory guard. */
  private static final int LARGE_CAPTURE = 1000;

  private final World world;
  private final Context context;
  private final Filters filters;
  private final PrefabCatalog prefabs;
  private final Spawns spawns;
  private final Rules rules;
  private final Probes probes;
  private final Invariants invariants;
  private final LayerSpecs layers;
  private final RecordedTables tables;
  private final Map<String, @Nullable Object> settings;
  private final Set<String> ofModules;
  private final Group everyone;
  private final MemoryGuard memory;
  private final ScanCache scans = new ScanCache();
  private long checkedVersion = -1;
  private @Nullable Origin origin;
  private @Nullable Players players;

  /**
   * Creates a simulation with no definitions yet.
   *
   * @param ofModules the components that the world's modules declare
   * @param settings the parts of the world's spec that are neither definitions nor entities
   */
  Simulation(
      Context context,
      Set<String> ofModules,
      boolean strict,
      long sampleEvery,
      Map<String, @Nullable Object> settings,
      WorldLimits limits) {
    this.world = context.world();
    this.context = context;
    context.bounds().lowerTo(limits.expressionLength(), limits.expressionDepth());
    this.memory = limits.memory().of(world, this::describeBehaviour);
    context.work().watch(memory::beforeHolding);
    context.indexes().beforeIndexing(memory::beforeIndexing);
    this.filters = new Filters(context, strict, limits.definitions());
    this.prefabs = new PrefabCatalog(context, limits.definitions());
    this.spawns = new Spawns(context, prefabs, limits.entities(), memory);
    this.rules = new Rules(context, spawns, limits.rules());
    this.probes = new Probes(context, sampleEvery, limits.definitions());
    this.invariants = new Invariants(context, limits.definitions());
    this.layers = new LayerSpecs(context, memory);
    this.tables = new RecordedTables(context, filters, memory, limits.definitions());
    this.settings = settings;
    this.ofModules = ofModules;
    this.everyone = world.group().including(Inactive.class);
    world.access().timedCalls().aroundTicks(rules::runDueCalls, invariants::test);
    context
        .warnings()
        .knowGraphsBy(
            graph ->
                !Graph.of(world, graph).relations().isEmpty() || names(describeBehaviour(), graph));
  }

  /**
   * Whether the definitions create relations in this graph, through a relate action or the data of
   * a relation.
   */
  private static boolean names(@Nullable Object tree, String graph) {
    if (tree instanceof Map<?, ?> members) {
      return Stream.of("graph", "relation.graph")
              .map(members::get)
              .anyMatch(value -> value != null && value.toString().replace("'", "").equals(graph))
          || members.values().stream().anyMatch(part -> names(part, graph));
    }
    return tree instanceof List<?> elements
        && elements.stream().anyMatch(part -> names(part, graph));
  }

  /** Returns the underlying engine world. */
  public World world() {
    return world;
  }

  /** Returns the context in which this world's expressions are compiled. */
  public Context context() {
    return context;
  }

  /** Returns the world's groups, and the means to evaluate filters. */
  public Filters filters() {
    return filters;
  }

  /** The templates that entity specs may start from. */
  public PrefabCatalog prefabs() {
    return prefabs;
  }

  /** Returns the guard that limits this world's heap use. */
  public MemoryGuard memory() {
    return memory;
  }

  /** Returns the cache of query results that clients are paging through. */
  public ScanCache scans() {
    return scans;
  }

  /** Frees the scan cache and the search indexes, which are rebuilt on demand. */
  public void dropCaches() {
    scans.clear();
    context.indexes().dropAll();
  }

  /**
   * Copies the current state of these entities, with the named components, or with all if the list
   * is null.
   */
  public Capture capture(List<Entity> entities, @Nullable List<String> names) {
    if (entities.size() >= LARGE_CAPTURE) {
      memory.beforeHolding(world.access().arrayBytes() / world.getEntityCount() * entities.size());
    }
    return names == null ? world.capture(entities) : world.capture(entities, names);
  }

  /** Returns the world's rules, which run each tick, on changes or when called. */
  public Rules rules() {
    return rules;
  }

  /** Whether the world has a rule of this name. */
  public boolean hasRule(String name) {
    return rules.find(name) != null;
  }

  /** A number that grows whenever a definition changes. */
  public long definitionsVersion() {
    return context.version();
  }

  /** Returns the world's layers, which hold a value for each cell. */
  public LayerSpecs layers() {
    return layers;
  }

  /** Returns the tables that record entity values and events. */
  public RecordedTables tables() {
    return tables;
  }

  /** Returns the players, or null if the spec has no {@code players} section. */
  public @Nullable Players players() {
    return players;
  }

  /** Returns the players, and throws if the spec has no {@code players} section. */
  public Players requirePlayers() {
    if (players == null) {
      throw WorldException.conflict(
          "Nobody can join this world. Give its spec the key players, and make it anew.");
    }
    return players;
  }

  void definePlayers(Node node) {
    players = node.isPresent() ? new Players(this, PlayersSpec.parse(node)) : null;
  }

  /** Returns the spec that the world was created from, or null if that is not known. */
  public @Nullable Origin origin() {
    return origin;
  }

  /** Replaces the origin. The change is undone if the enclosing write rolls back. */
  public void setOrigin(@Nullable Origin replacement) {
    Origin old = origin;
    origin = replacement;
    world.onUndo(() -> origin = old);
  }

  /**
   * Validates and replaces the explorer's display settings. The change is undone if the enclosing
   * write rolls back.
   */
  public void setView(Node view) {
    ViewSpec.check(view, context);
    Object old = settings.get("view");
    putView(view.value());
    world.onUndo(() -> putView(old));
  }

  /**
   * Keeps the settings in the order that a restored world has, so that both are saved as the same
   * bytes.
   */
  private void putView(@Nullable Object view) {
    settings.compute("view", (key, same) -> view);
    WorldDefinition.SETTINGS.stream()
        .filter(settings::containsKey)
        .forEach(key -> settings.put(key, settings.remove(key)));
  }

  /**
   * Records in the origin that a request has set a resource, so that a restart keeps the value.
   * Resources that can refer to entities are not recorded.
   */
  public void noteSetting(String resource) {
    Type type = world.getResources().typeOf(resource);
    if (origin != null && type != null && !TypeSpec.holdsEntities(type)) {
      setOrigin(
          origin.withChanged(
              resource,
              requireNonNull(
                  ExactJson.read(
                          ExactJson.write(
                              ResourceSpec.describe(world.getResources(), resource, type)))
                      .value())));
    }
  }

  /** Returns the conditions that must hold after each tick. */
  public Invariants invariants() {
    return invariants;
  }

  /** Returns the probes, which measure the world, and their samples. */
  public Probes probes() {
    return probes;
  }

  /**
   * Returns the current definitions as a world spec, without name, tick rate, entities and set-up.
   */
  public Map<String, @Nullable Object> describe() {
    Map<String, Object> components = new TreeMap<>();
    context.components().forEach((name, type) -> components.put(name, TypeSpec.describe(type)));
    components.keySet().removeAll(ofModules);
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(settings);
    spec.put("components", components);
    spec.put("resources", ResourceSpec.describeAll(world.getResources()));
    putUnlessEmpty(spec, "layers", layers.describe());
    spec.putAll(describeBehaviour());
    return spec;
  }

  Map<String, @Nullable Object> settings() {
    return settings;
  }

  /**
   * Returns the definitions that the engine's world does not hold: prefabs, groups, rules, probes,
   * functions, invariants and tables.
   */
  Map<String, @Nullable Object> describeBehaviour() {
    Map<String, @Nullable Object> spec = new LinkedHashMap<>();
    spec.put("prefabs", prefabs.catalog().describe(prefab -> prefab.node().value()));
    spec.put("groups", filters.groups().describe(GroupSpec::describe));
    spec.put("rules", rules.all().stream().map(rule -> rule.spec().describe()).toList());
    spec.put("probes", probes.catalog().describe(probe -> probe.expression().node().value()));
    putUnlessEmpty(
        spec,
        "functions",
        context.functions().catalog().describe(function -> function.node().value()));
    putUnlessEmpty(
        spec,
        "invariants",
        invariants.catalog().describe(invariant -> invariant.expression().node().value()));
    putUnlessEmpty(spec, "tables", tables.catalog().describe(table -> table.spec().node().value()));
    return spec;
  }

  private static void putUnlessEmpty(
      Map<String, @Nullable Object> spec,
      String key,
      Map<String, ? extends @Nullable Object> definitions) {
    if (!definitions.isEmpty()) {
      spec.put(key, definitions);
    }
  }

  /**
   * Applies a write from outside the world atomically. A write that would break a definition is
   * rolled back with an exception.
   */
  public <T> T write(Supplier<T> write) {
    return writeMore(() -> memory.write(write));
  }

  /**
   * Like {@link #write}, for a later part of a request whose first part has committed. It is never
   * rejected for lack of memory, because a replay would not reject it.
   */
  public <T> T writeMore(Supplier<T> write) {
    Supplier<T> checked =
        () -> {
          T result = write.get();
          checkUnbroken();
          return result;
        };
    try {
      T result = context.occasions().write(() -> world.atomically(checked));
      rules.install();
      tables.install();
      return result;
    } finally {
      scans.clear();
      memory.afterWrite();
    }
  }

  private void checkUnbroken() {
    if (checkedVersion != context.version()) {
      context.functions().checkUnbroken();
      invariants.checkUnbroken();
      prefabs.checkUnbroken();
      rules.checkUnbroken();
      filters.checkUnbroken();
      probes.checkUnbroken();
      tables.checkUnbroken();
      checkedVersion = context.version();
    }
    if (players != null) {
      players.checkUnbroken();
    }
    if (settings.get("clock") instanceof String clock
        && world.getResources().typeOf(clock) == null) {
      throw WorldException.conflict(
          "Cannot delete the resource '" + clock + "': it is the world's clock.");
    }
  }

  /** Runs a read from outside the world, with a fresh work budget. */
  public <T> T read(Supplier<T> read) {
    context.occasions().beginRead();
    return read.get();
  }

  /**
   * Runs a tick, and then samples the probes and records the tables that are due.
   *
   * @throws SystemFailedException as {@link World#tick} does
   * @throws WorldException before the tick runs, if the world has outgrown the heap
   */
  public void tick() {
    scans.clear();
    memory.beforeTick();
    world.tick();
    probes.sample();
    tables.afterTick();
  }

  /** The number of entities, inactive ones included and prefabs left out. */
  public int entityCount() {
    return everyone.count();
  }

  /** Returns the living entity with this id or key, and throws if there is none. */
  public Entity entity(String idOrKey) {
    return find(world, idOrKey);
  }

  /** Returns the living entity with this id or key, or null if there is none. */
  public @Nullable Entity findOrNull(String idOrKey) {
    Entity entity =
        ID.matcher(idOrKey).matches() ? new Entity(Long.parseLong(idOrKey)) : world.find(idOrKey);
    return entity != null && world.contains(entity) && !Hierarchy.of(world).isPrefab(entity)
        ? entity
        : null;
  }

  static Entity find(World world, String idOrKey) {
    if (!ID.matcher(idOrKey).matches()) {
      return world.entity(idOrKey);
    }
    Entity entity = new Entity(Long.parseLong(idOrKey));
    if (!world.contains(entity) || Hierarchy.of(world).isPrefab(entity)) {
      throw new WorldException(
          WorldException.Kind.NOT_FOUND,
          "There is no " + entity + ": it was despawned, or never spawned. Query for the living.");
    }
    return entity;
  }

  /**
   * Spawns the specs atomically, and returns the top-level entities in order.
   *
   * @param upsert whether a spec whose key exists patches that entity
   */
  public List<Entity> spawn(List<EntitySpec> specs, boolean upsert) {
    return spawns.spawn(specs, upsert);
  }

  /** Deletes a component type, and throws if anything uses it. Call it inside a {@link #write}. */
  public void deleteComponent(String name) {
    if (world.getComponents().typeOf(name) != null) {
      String thing = "the component '" + name + "'";
      filters
          .groups()
          .checkUnused(thing, group -> group.names().stream().anyMatch(name::equalsIgnoreCase));
      prefabs.catalog().checkUnused(thing, prefab -> prefab.givesComponent(name));
    }
    world.getComponents().delete(name);
    checkUnbroken();
    if (world.getComponents().typeOf(name) != null) {
      throw WorldException.conflict(
          "Cannot delete the component '"
              + name
              + "': a rule spawns it. Change or delete that first.");
    }
  }
}
