package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Entities, their components, and the systems and observers that work on them.
 *
 * <p>A component is a record, which stands for its name with a small first letter, or any value set
 * under a name. Both are one thing: the record {@code Position} is the component {@code
 * "position"}. Names ignore letter case. The first use of a class declares its component, even if
 * that use only reads or is refused; reading by name never declares anything.
 *
 * <p>In a system or an open query, spawning, despawning, adding and removing are <i>commands</i>.
 * They apply in order when the system ends, or outside one when the outermost query does. Later
 * writes to the same entity queue behind them. A command that is refused then is skipped. The
 * result of an {@code update} waits only behind a command that may write the same component.
 *
 * <p>One thread at a time may use a world, which shares out {@linkplain Query#parallel parallel
 * queries} and {@linkplain ScheduledSystem#reads declared systems} by itself. A refused operation
 * throws {@link WorldException} and changes nothing.
 */
public final class World {
  private final Engine engine;
  private final Schedule schedule;
  private final Components components;
  private final Resources resources;
  private final Map<Class<?>, Object> extensions = new HashMap<>();
  private final Map<String, Integer> versions = new LinkedHashMap<>();
  private final double dt;
  private final long seed;

  private World(Builder settings) {
    engine = new Engine(settings);
    schedule = new Schedule(engine);
    components = new Components(engine);
    resources = new Resources(engine, settings);
    dt = settings.dt;
    seed = settings.seed;
    settings.modules.forEach((name, module) -> versions.put(name, module.getVersion()));
  }

  /** Begins a world. */
  public static Builder builder() {
    return new Builder();
  }

  // Entities

  /**
   * Spawns an entity with these typed components. Its handle is there at once, even if it waits.
   */
  public Entity spawn(Object... components) {
    engine.guard.checkCommands();
    return new Entity(engine.moulds.spawn(components));
  }

  /** Begins a spawn with a key, with named components, or of many equal entities. */
  public Blueprint blueprint() {
    return new Blueprint(engine);
  }

  /**
   * Spawns a copy of an entity and of its {@link #family}, and returns the new root. References
   * within the family point at the copies, and others are kept. Keys are not copied. As a command,
   * it copies the family as it is when the command applies.
   */
  public Entity copy(Entity original) {
    return blueprint().copy(original);
  }

  /** The entity and all that the references of modules would have copied with it, in pre-order. */
  public List<Entity> family(Entity root) {
    engine.locate(root, "the family");
    return new EntityList(engine.families.closure(root.id()));
  }

  /** Despawns an entity and all that dies with it. False if it is dead, or its despawn waits. */
  public boolean despawn(Entity entity) {
    long id = entity.id();
    Lane lane = engine.guard.writersLane();
    if (lane != null && lane.isSplit()) {
      lane.postpone(() -> despawn(new Entity(id)));
      return engine.commands.willLive(id);
    }
    if (lane != null) {
      lane.checkCommands();
    }
    return engine.families.despawn(id);
  }

  /** Whether the entity is alive. One whose spawn still waits is not. */
  public boolean contains(Entity entity) {
    engine.guard.checkThread();
    return engine.storage.contains(entity.id());
  }

  /**
   * Where the entity with this id is stored, for an {@link Accessor}; -1 if it is not alive. It
   * holds until any entity is spawned or despawned, or gains or loses a component.
   *
   * @hidden
   */
  @Internal
  public long locate(long id) {
    return engine.storage.locations.get(id);
  }

  /**
   * The id of the entity at a location.
   *
   * @hidden
   */
  @Internal
  public long idAt(long location) {
    return engine.storage.idAt(location);
  }

  /** The living entity with this key, or null. */
  public @Nullable Entity find(String key) {
    engine.guard.checkThread();
    return Values.entity(engine.storage.keys.idOf(key));
  }

  /**
   * The living entity with this key.
   *
   * @throws WorldException if there is none; it names the nearest key
   */
  public Entity entity(String key) {
    Entity entity = find(key);
    if (entity == null) {
      throw WorldException.unknown(
          WorldException.Kind.NOT_FOUND, "entity", key, engine.storage.keys.all());
    }
    return entity;
  }

  /** The key of a living entity, or null if it has none. */
  public @Nullable String keyOf(Entity entity) {
    engine.locate(entity, "the key");
    return engine.storage.keys.keyOf(entity.id());
  }

  /** The number of living entities, hidden ones included. */
  public int getEntityCount() {
    engine.guard.checkThread();
    return engine.storage.locations.size();
  }

  // Typed components

  /** The handle of the component that a class stands for. */
  public <T> Store<T> store(Class<T> type) {
    return engine.store(type);
  }

  /** A typed handle of a named component, such as {@code store("speed", Double.class)}. */
  public <T> Store<T> store(String name, Class<T> type) {
    engine.guard.checkThread();
    return Store.of(engine, type, () -> engine.schema.bind(name, Binding.of(type)), false);
  }

  /** See {@link Store#get}. */
  public <T> T get(Entity entity, Class<T> type) {
    return store(type).get(entity);
  }

  /** See {@link Store#getOrNull}. */
  public <T> @Nullable T getOrNull(Entity entity, Class<T> type) {
    return store(type).getOrNull(entity);
  }

  /** See {@link Store#contains}. */
  public boolean contains(Entity entity, Class<?> type) {
    return store(type).contains(entity);
  }

  /** See {@link Store#set}. */
  @SuppressWarnings("unchecked") // The store is that of the value's own class.
  public void set(Entity entity, Object component) {
    Lane split = engine.guard.postponing();
    if (split != null) {
      split.postpone(() -> set(entity, component));
    } else {
      ((Store<Object>) store(Engine.classOf(component))).set(entity, component);
    }
  }

  /** See {@link Store#remove}. */
  public void remove(Entity entity, Class<?> type) {
    Lane split = engine.guard.postponing();
    if (split != null) {
      split.postpone(() -> remove(entity, type));
    } else {
      store(type).remove(entity);
    }
  }

  // Named components

  /**
   * A component in the plain form that {@link Type.Kind} gives.
   *
   * @throws WorldException if the entity is dead or has none
   */
  public Object get(Entity entity, String name) {
    Object value = getOrNull(entity, name);
    if (value == null) {
      throw Engine.missing(engine.schema.require(name, WorldException.Kind.NOT_FOUND).name, entity);
    }
    return value;
  }

  /**
   * A component in its plain form, or null if the entity has none.
   *
   * @throws WorldException if the entity is dead
   */
  public @Nullable Object getOrNull(Entity entity, String name) {
    engine.guard.checkRead(Names.fold(name), name);
    engine.locate(entity, name);
    Definition definition = engine.schema.find(name);
    return definition == null ? null : engine.read(entity.id(), definition);
  }

  /** Whether the entity is alive and has the component. */
  public boolean contains(Entity entity, String name) {
    engine.guard.checkThread();
    Definition definition = engine.schema.find(name);
    return definition != null && engine.column(entity.id(), definition) != null;
  }

  /**
   * Adds or replaces a component; null removes it. The first value fixes the type, unless that was
   * declared. The value may be written as in JSON: a map for a struct, a list for a vector, a key
   * for an entity. Fields that it leaves out are zero.
   */
  public void set(Entity entity, String name, @Nullable Object value) {
    Lane split = engine.guard.postponing();
    if (split != null) {
      split.postpone(() -> set(entity, name, value));
      return;
    }
    engine.writer.write(
        entity.id(), engine.stage(Collections.singletonMap(name, value), definition -> null));
  }

  /** Removes a component, if it is there. */
  public void remove(Entity entity, String name) {
    set(entity, name, null);
  }

  /** Sets several components as one write. Fields that a value leaves out keep what they hold. */
  public void patch(Entity entity, Map<String, ? extends @Nullable Object> components) {
    Lane split = engine.guard.postponing();
    if (split != null) {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>(components);
      split.postpone(() -> patch(entity, copy));
      return;
    }
    long id = entity.id();
    List<Write> writes = engine.stage(components, definition -> engine.read(id, definition));
    if (engine.commands.hasPending(id)) {
      // What the fields hold is not known until the commands before this one have applied.
      Map<String, @Nullable Object> copy = new LinkedHashMap<>(components);
      engine.writer.writeLater(id, writes, () -> patch(entity, copy));
    } else {
      engine.writer.write(id, writes);
    }
  }

  /** Copies all components of these living entities. */
  public Capture capture(List<Entity> entities) {
    engine.guard.checkAlone("capture all components");
    return new Capture(engine, entities, null);
  }

  /** Copies these components, where they are there, of these living entities. */
  public Capture capture(List<Entity> entities, Collection<String> components) {
    components.forEach(name -> engine.guard.checkRead(Names.fold(name), name));
    return new Capture(engine, entities, Filter.fold(components));
  }

  /** The components that this world knows. */
  public Components getComponents() {
    return components;
  }

  /** This world's single values. */
  public Resources getResources() {
    return resources;
  }

  // Queries

  /** The entities that have all these components. */
  public Group group(String... components) {
    return new Group(Selection.of(engine), schedule).with(components);
  }

  /** The entities that have this component. */
  public <A> Query1<A> query(Class<A> a) {
    return query(store(a));
  }

  /** The entities that have this component. */
  public <A> Query1<A> query(Store<A> a) {
    return new Query1<>(Selection.of(engine, a));
  }

  /** The entities that have these components. */
  public <A, B> Query2<A, B> query(Class<A> a, Class<B> b) {
    return query(store(a), store(b));
  }

  /** The entities that have these components. */
  public <A, B> Query2<A, B> query(Store<A> a, Store<B> b) {
    return new Query2<>(Selection.of(engine, a, b));
  }

  /** The entities that have these components. */
  public <A, B, C> Query3<A, B, C> query(Class<A> a, Class<B> b, Class<C> c) {
    return query(store(a), store(b), store(c));
  }

  /** The entities that have these components. */
  public <A, B, C> Query3<A, B, C> query(Store<A> a, Store<B> b, Store<C> c) {
    return new Query3<>(Selection.of(engine, a, b, c));
  }

  /** The entities that have these components. */
  public <A, B, C, D> Query4<A, B, C, D> query(Class<A> a, Class<B> b, Class<C> c, Class<D> d) {
    return query(store(a), store(b), store(c), store(d));
  }

  /** The entities that have these components. */
  public <A, B, C, D> Query4<A, B, C, D> query(Store<A> a, Store<B> b, Store<C> c, Store<D> d) {
    return new Query4<>(Selection.of(engine, a, b, c, d));
  }

  /** Whether the query is one of this world. Ids mean nothing in any other. */
  public boolean owns(Query<?> query) {
    return query.selection.engine == engine;
  }

  /**
   * A space over a vec2 or vec3 path, such as {@code "position"} or {@code
   * "worldTransform.position"}. The component need not exist yet.
   */
  public Space space(String path, Geometry geometry) {
    engine.guard.checkThread();
    return new Space(new SpaceIndexes(engine, new VectorPath(engine.schema, path), geometry));
  }

  // Observers

  /** Begins an observer of one typed component. */
  public <T> ValueObserver<T> observe(Class<T> type) {
    return observe(store(type));
  }

  /** Begins an observer of one component. */
  public <T> ValueObserver<T> observe(Store<T> store) {
    return new ValueObserver<>(store, query(store), "observer of " + store.getName());
  }

  /** Begins an observer of the entities that have all these components. */
  public Observer observe(String... components) {
    return group(components).observe();
  }

  /**
   * Sends a named event to the listeners of {@link #onEmit} at the end of the next flush.
   *
   * @param data JSON values, entities, vectors and records, which are copied
   */
  public Emitted emit(
      String event, @Nullable Entity source, Map<String, ? extends @Nullable Object> data) {
    Lane lane = engine.guard.writersLane();
    Emitted emitted = Outbox.emitted(event, source, data);
    send(lane, emitted);
    return emitted;
  }

  private void send(@Nullable Lane lane, Emitted emitted) {
    if (lane == null) {
      engine.outbox.add(emitted);
    } else {
      lane.postpone(() -> send(engine.guard.lane(), emitted));
    }
  }

  /** Calls back with the emitted events at the end of each flush that has any. It may not write. */
  public Registration onEmit(Consumer<List<Emitted>> callback) {
    engine.guard.checkMayListen("listen to events");
    return engine.outbox.listen(callback);
  }

  /**
   * Tells the observers what has changed, in rounds until their own writes have been told too.
   *
   * @throws SystemFailedException if one threw, or they were still writing after 16 rounds
   */
  public void flush() {
    exclusively("flush", engine.observers::flush);
  }

  // Systems and time

  /** Adds a system, which runs in every tick after those added before it. */
  public ScheduledSystem addSystem(String name, Consumer<Tick> system) {
    return schedule.add(name, system);
  }

  /** The system with this name. */
  public ScheduledSystem system(String name) {
    return schedule.get(name);
  }

  /** All systems in running order. */
  public List<ScheduledSystem> getSystems() {
    return schedule.all();
  }

  /**
   * Flushes, runs the systems, and flushes again.
   *
   * @throws SystemFailedException if a system threw. The tick ended there, but counts and was
   *     flushed; that system's commands were dropped
   */
  public void tick() {
    flush();
    exclusively(
        "tick",
        () -> {
          engine.storage.tables.prune();
          SystemFailedException failure = schedule.runAll(new Tick(++engine.tick, dt));
          SystemFailedException inFlush = engine.observers.flush();
          return failure != null ? failure : inFlush;
        });
  }

  private void exclusively(String operation, Supplier<@Nullable SystemFailedException> work) {
    engine.guard.checkIdle(operation);
    engine.guard.enter();
    try {
      SystemFailedException failure = work.get();
      if (failure != null) {
        throw failure;
      }
    } finally {
      engine.guard.leave();
    }
  }

  /** The most threads that work on this world at once. */
  public int getThreads() {
    return engine.crew.threads;
  }

  /**
   * Cuts the numbers from 0 to before {@code count} into ranges, works on them with this world's
   * threads, and returns their results in order. The ranges depend on the count alone, so a sum of
   * the results is the same on any machine. The work may do what the callback of a {@linkplain
   * Query#parallel parallel query} may.
   */
  public <T extends @Nullable Object> List<T> split(int count, Callbacks.Range<T> work) {
    if (count < 0) {
      throw WorldException.invalid("Cannot split " + count + " items: give 0 or more.");
    }
    return Split.ranges(engine, count, work);
  }

  /** The number of ticks so far, one under way included. */
  public long getTick() {
    return engine.tick;
  }

  /** The simulated seconds so far. */
  public double getTime() {
    return engine.tick * dt;
  }

  /** The simulated seconds that each tick takes. */
  public double getDt() {
    return dt;
  }

  /** The seed from which systems should draw their random numbers. */
  public long getSeed() {
    return seed;
  }

  // The world as a whole

  /**
   * A digest, in 32 hex digits, of the tick, the entities with their keys and components, the kept
   * orders of references, and the resources. Worlds that hold the same data have the same checksum
   * on any machine, however they came by it. Opaque values are left out. It takes linear time, and
   * is no defence against deliberate collisions.
   */
  public String checksum() {
    engine.guard.checkAlone("take a checksum");
    return Checksum.of(engine, resources);
  }

  /**
   * Copies all data that decides the future. That is quick, and changes nothing; the slow part,
   * {@link Snapshot#writeTo}, can be left to another thread.
   *
   * @throws WorldException if an entity or a resource holds an opaque value
   * @throws IllegalStateException unless it is between ticks, with all changes {@linkplain #flush
   *     flushed} that an observer waits for
   */
  public Snapshot snapshot() {
    Image image = Image.of(this, engine, Collections.unmodifiableMap(versions));
    return new Snapshot(image, seed, Collections.emptySortedMap());
  }

  // Writes that belong together

  /**
   * Does the work and returns its result. If it throws, the world and its future are as if it had
   * never begun. Calls may nest. In a system, the commands that wait apply first and the work's own
   * changes take effect at once.
   *
   * @throws IllegalStateException in an open query; use {@link #defer} there
   */
  public <T extends @Nullable Object> T atomically(Supplier<T> work) {
    return immediately(() -> engine.atomically(work));
  }

  /**
   * In a system, applies the commands that wait and then does work whose changes take effect at
   * once. Elsewhere it only does the work.
   *
   * @throws IllegalStateException in an open query; use {@link #defer} there
   */
  public <T extends @Nullable Object> T immediately(Supplier<T> work) {
    engine.guard.checkWritable("write at once");
    if (engine.commands.hasOpenQuery()) {
      throw new IllegalStateException(
          "Cannot write at once while a query is open. Use world.defer instead.");
    }
    return engine.commands.immediately(work);
  }

  /**
   * Does work that only reads, and returns its result. Classes that it was the first to use are
   * forgotten again, so the world is exactly as it was.
   *
   * @throws IllegalStateException if it writes, or adds a system or an observer
   */
  public <T extends @Nullable Object> T reading(Supplier<T> work) {
    return engine.reading(work);
  }

  /**
   * Adds a step to the atomic write under way, which runs if that is undone. It is for reversing a
   * change to state kept outside the world, and may not use the world. Outside one it does nothing.
   */
  public void onUndo(Runnable step) {
    engine.guard.checkThread();
    engine.storage.undo.push(step);
  }

  /**
   * Does work on an entity, all or nothing: now, or in a system or an open query as one command.
   * Later writes to that entity queue behind it.
   */
  public void defer(Entity entity, Runnable work) {
    engine.defer(entity.id(), work);
  }

  /** How many commands were skipped so far, because they were refused when they applied. */
  public long getSkippedCommands() {
    return engine.commands.skipped;
  }

  /** The object that a module filed under this class, or null if no module did. */
  public <T> @Nullable T extension(Class<T> type) {
    return type.cast(extensions.get(type));
  }

  /** The settings of a world. A builder can build many. */
  public static final class Builder {
    private static final int MAX_ENTITIES = 1 << 28;
    private static final int MAX_THREADS = 1024;

    final Map<Class<?>, String> classNames = new HashMap<>();
    boolean strict;
    int maxEntities = MAX_ENTITIES;
    int maxComponents = 1 << 16;
    int threads = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
    boolean eager;
    private final Map<String, WorldModule> modules = new LinkedHashMap<>();
    private double dt = 1.0 / 60;
    private long seed;

    private Builder() {}

    /** The simulated seconds that each tick takes; 1/60 by default. */
    public Builder dt(double seconds) {
      if (!(seconds > 0 && Double.isFinite(seconds))) {
        throw WorldException.invalid("Cannot use a dt of " + seconds + ": give a number above 0.");
      }
      dt = seconds;
      return this;
    }

    /** The seed of the world's random numbers; 0 by default. */
    public Builder seed(long seed) {
      this.seed = seed;
      return this;
    }

    /** A strict world infers no types: a named component or resource must be declared first. */
    public Builder strict(boolean strict) {
      this.strict = strict;
      return this;
    }

    /** Gives a class another component or resource name than its own. */
    public Builder name(Class<?> type, String name) {
      Names.checkName("component", name);
      classNames.put(type, name);
      return this;
    }

    /** Refuses spawns past this many living entities; 2^28 at most and by default. */
    public Builder maxEntities(int limit) {
      maxEntities = Math.min(limit, MAX_ENTITIES);
      return this;
    }

    /** Refuses components past this many, and so for resources; 65,536 by default. */
    public Builder maxComponents(int limit) {
      maxComponents = limit;
      return this;
    }

    /**
     * The most threads that work on the world at once; one for each processor by default. No result
     * depends on it.
     */
    public Builder threads(int count) {
      if (count < 1 || count > MAX_THREADS) {
        throw WorldException.invalid(
            "Cannot use %d threads: give 1 to %d.".formatted(count, MAX_THREADS));
      }
      threads = count;
      return this;
    }

    /** Installs a module, after those added before it. */
    public Builder module(WorldModule module) {
      if (modules.putIfAbsent(module.getName(), module) != null) {
        throw WorldException.conflict(
            "Cannot install the module '" + module.getName() + "' twice. Leave one out.");
      }
      return this;
    }

    /** Makes a world. */
    public World build() {
      World world = new World(this);
      Installation installation = new Installation(world, world.engine, world.extensions);
      for (WorldModule module : modules.values()) {
        module.install(installation);
        if (world.engine.storage.nextId() != 1) {
          throw new IllegalStateException(
              "The module '%s' spawned as it was installed. Spawn in a system instead."
                  .formatted(module.getName()));
        }
      }
      installation.close();
      return world;
    }

    /**
     * Makes a world that goes on from a snapshot. Its dt, seed and strictness are the snapshot's;
     * its modules, class names, threads and limits are this builder's. No observer or hook hears of
     * the entities. A field that a class has gained reads its default.
     *
     * @throws WorldException if a module of the snapshot is missing or older here, a field has
     *     another type or is gone, or the world would be past a limit
     */
    public World restore(Snapshot snapshot) {
      Image image = snapshot.image;
      Restorer.checkModules(image, modules);
      Builder settings = new Builder().maxEntities(maxEntities).maxComponents(maxComponents);
      settings.dt(image.clock().dt()).seed(snapshot.getSeed()).strict(image.strict());
      settings.threads(threads).eager = eager;
      settings.classNames.putAll(classNames);
      settings.modules.putAll(modules);
      World world = settings.build();
      new Restorer(world, world.engine, image, world.versions.equals(image.modules())).restore();
      return world;
    }
  }
}
