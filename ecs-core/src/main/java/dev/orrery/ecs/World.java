package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.access.TimedCalls;
import dev.orrery.ecs.internal.access.Upgrades;
import dev.orrery.ecs.internal.access.WorldAccess;
import dev.orrery.ecs.internal.access.WorldLink;
import dev.orrery.ecs.internal.changes.Changes;
import dev.orrery.ecs.internal.running.ChangeFilters;
import dev.orrery.ecs.internal.running.Clock;
import dev.orrery.ecs.internal.running.EventChannels;
import dev.orrery.ecs.internal.running.EventQueue;
import dev.orrery.ecs.internal.running.Inputs;
import dev.orrery.ecs.internal.running.Observers;
import dev.orrery.ecs.internal.running.QueryRunner;
import dev.orrery.ecs.internal.running.Schedule;
import dev.orrery.ecs.internal.running.Selection;
import dev.orrery.ecs.internal.running.Signature;
import dev.orrery.ecs.internal.running.Splitter;
import dev.orrery.ecs.internal.running.SystemEntry;
import dev.orrery.ecs.internal.running.SystemRunner;
import dev.orrery.ecs.internal.running.Ticker;
import dev.orrery.ecs.internal.running.Timers;
import dev.orrery.ecs.internal.snapshots.ChangeFiltersState;
import dev.orrery.ecs.internal.snapshots.ClockState;
import dev.orrery.ecs.internal.snapshots.EventsState;
import dev.orrery.ecs.internal.snapshots.IndexesState;
import dev.orrery.ecs.internal.snapshots.KeysState;
import dev.orrery.ecs.internal.snapshots.LayersState;
import dev.orrery.ecs.internal.snapshots.ResourcesState;
import dev.orrery.ecs.internal.snapshots.SystemsState;
import dev.orrery.ecs.internal.snapshots.TablesState;
import dev.orrery.ecs.internal.snapshots.TimersState;
import dev.orrery.ecs.internal.snapshots.WorldImage;
import dev.orrery.ecs.internal.snapshots.WorldStates;
import dev.orrery.ecs.internal.space.SpaceIndexes;
import dev.orrery.ecs.internal.space.SpacePart;
import dev.orrery.ecs.internal.space.VectorPath;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.LayerSet;
import dev.orrery.ecs.internal.storage.ResourceValues;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.SchemaChanges;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.threads.WorkerPool;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.EntityList;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.Values;
import dev.orrery.ecs.internal.writes.CommandApplier;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import dev.orrery.ecs.internal.writes.Entities;
import dev.orrery.ecs.internal.writes.OutOfLine;
import dev.orrery.ecs.internal.writes.SpawnTemplate;
import dev.orrery.ecs.internal.writes.WritePath;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
 * They apply in order when the system ends, or outside one when the outermost query does. A command
 * that is refused then is skipped. A write to a component that the entity has lands at once, unless
 * a waiting command concerns that very component or despawns the entity; then it queues behind it.
 *
 * <p>One thread at a time may use a world, which shares out {@linkplain Query#parallel parallel
 * queries} and {@linkplain ScheduledSystem#reads declared systems} by itself. A refused operation
 * throws {@link WorldException} and changes nothing.
 */
public final class World {
  private final ThreadGuard guard = new ThreadGuard();
  private final Storage storage = new Storage();
  private final Schedule schedule = new Schedule(guard);
  private final EventQueue events = new EventQueue(guard, storage.undo);
  private final Map<Class<?>, Object> extensions = new HashMap<>();
  private final WorkerPool pool;
  private final Schema schema;
  private final Changes changes;
  private final WritePath writes;
  private final Clock clock;
  private final Splitter splitter;
  private final Ticker ticker;
  private final Query.Services queries;
  private final WorldStates states;
  private final WorldAccess access;
  private final Components components;
  private final Resources resources;
  private final Layers layers;
  private final ChangeFilters filters;
  private final EventChannels channels;
  private final Inputs inputs;

  /** Builds the kernel's layers, lowest first. */
  private World(Builder settings) {
    Schema.Settings limits =
        new Schema.Settings(
            settings.strict, settings.maxComponents, settings.classNames, new SchemaChanges());
    ResourceValues resourceValues = new ResourceValues(limits, storage.undo);
    Coercion coercion = new Coercion(storage);
    pool = new WorkerPool(settings.threads, settings.eager);
    schema = new Schema("component", limits, storage.undo, storage.tables);
    changes = new Changes(storage.undo, pool);
    writes = new WritePath(guard, storage, schema, settings.maxEntities);

    CommandApplier commands = writes.commands;
    clock = new Clock(settings.dt, settings.seed);
    filters = new ChangeFilters(guard, storage, changes);
    channels = new EventChannels(guard, limits, storage.undo);
    inputs = new Inputs(coercion);
    splitter = new Splitter(guard, pool, storage.undo, changes, commands);
    Observers observers = new Observers(guard, storage, changes, commands, events, clock);
    SystemRunner systems =
        new SystemRunner(guard, pool, storage, schema, commands, schedule, clock, filters);
    QueryRunner runner = new QueryRunner(guard, schema, storage.hint, changes, commands, splitter);
    ticker =
        new Ticker(guard, storage, commands, clock, systems, observers, filters, channels, inputs);
    queries = new Query.Services(guard, writes.handles, writes.writer, runner, observers);

    LayerSet layerSet = new LayerSet(schema, storage.undo, settings.maxComponents);
    Timers timers = new Timers(storage.undo);
    states =
        new WorldStates(
            guard,
            observers,
            List.of(
                new ClockState(clock, storage, commands),
                new SystemsState(settings.moduleVersions(), schedule),
                new TablesState(storage, schema, writes.spawner),
                new KeysState(storage),
                new IndexesState(storage, schema, writes.terms.hooks),
                new ResourcesState(resourceValues, coercion),
                new EventsState(channels, coercion),
                new ChangeFiltersState(filters, limits.changes()),
                new LayersState(layerSet),
                new TimersState(timers)));
    access =
        new WorldAccess(
            guard,
            storage,
            schema,
            resourceValues,
            writes,
            states,
            new Upgrades(
                List.of(schema, resourceValues.schema, channels.schema), settings.moduleVersions()),
            inputs,
            layerSet,
            new TimedCalls(timers, ticker),
            observers.shared,
            clock);
    layers = new Layers(guard, layerSet);
    components = new Components(guard, schema, storage.tables, commands, writes.transactions);
    resources = new Resources(guard, resourceValues, coercion, writes.transactions);
  }

  private void install(Collection<WorldModule> modules) {
    WorldLink link = new WorldLink(storage, writes.entities, writes.pending, writes.commands);
    Installation installation =
        new Installation(this, guard, schema, writes, states, inputs, link, extensions);
    for (WorldModule module : modules) {
      installation.install(module);
      if (storage.nextId() != storage.firstId()) {
        throw new IllegalStateException(
            "The module '%s' spawned as it was installed. Spawn in a system instead."
                .formatted(module.getName()));
      }
    }
    installation.close();
    access.upgrades().check();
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
    return new Entity(OutOfLine.CALLS.spawn(writes.typedSpawns, components));
  }

  /** Begins a spawn with a key, with named components, or of many equal entities. */
  public Blueprint blueprint() {
    return new Blueprint(
        new SpawnTemplate(guard, schema, writes.handles, writes.namedWrites, writes.spawner),
        writes.families);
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
    writes.entities.locate(root.id(), "the family");
    return new EntityList(writes.families.closure(root.id()));
  }

  /** Despawns an entity and all that dies with it. False if it is dead, or its despawn waits. */
  public boolean despawn(Entity entity) {
    return OutOfLine.CALLS.despawn(writes.writer, entity.id());
  }

  /** Whether the entity is alive. One whose spawn still waits is not. */
  public boolean contains(Entity entity) {
    guard.checkThread();
    return storage.contains(entity.id());
  }

  /** The living entity with this key, or null. */
  public @Nullable Entity find(String key) {
    guard.checkThread();
    return Values.entity(storage.keys.idOf(key));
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
          WorldException.Kind.NOT_FOUND, "entity", key, storage.keys.all());
    }
    return entity;
  }

  /** The key of a living entity, or null if it has none. */
  public @Nullable String keyOf(Entity entity) {
    writes.entities.locate(entity.id(), "the key");
    return storage.keys.keyOf(entity.id());
  }

  /** The number of living entities, hidden ones included. */
  public int getEntityCount() {
    guard.checkThread();
    return storage.locations.size();
  }

  // Typed components

  /** The handle of the component that a class stands for. */
  public <T> Store<T> store(Class<T> type) {
    Store<T> store = storeOf(type);
    store.handle.definition().hasStore = true;
    return store;
  }

  private <T> Store<T> storeOf(Class<T> type) {
    return Store.of(writes.handles.of(type));
  }

  /** A typed handle of a named component, such as {@code store("speed", Double.class)}. */
  public <T> Store<T> store(String name, Class<T> type) {
    guard.checkThread();
    return Store.of(writes.handles.create(name, type, false));
  }

  /** See {@link Store#get}. */
  public <T> T get(Entity entity, Class<T> type) {
    return storeOf(type).get(entity);
  }

  /** See {@link Store#getOrNull}. */
  public <T> @Nullable T getOrNull(Entity entity, Class<T> type) {
    return storeOf(type).getOrNull(entity);
  }

  /** See {@link Store#find}. */
  public <T> @Nullable T find(Entity entity, Class<T> type) {
    return storeOf(type).find(entity);
  }

  /** See {@link Store#contains}. */
  public boolean contains(Entity entity, Class<?> type) {
    return storeOf(type).contains(entity);
  }

  /** See {@link Store#set}. */
  public void set(Entity entity, Object component) {
    long id = entity.id();
    ParallelScope split = guard.postponing();
    if (split != null) {
      split.postpone(() -> set(new Entity(id), component));
    } else {
      OutOfLine.CALLS.set(writes.handles.of(component.getClass()), id, component);
    }
  }

  /** See {@link Store#remove}. */
  public void remove(Entity entity, Class<?> type) {
    long id = entity.id();
    ParallelScope split = guard.postponing();
    if (split != null) {
      split.postpone(() -> remove(new Entity(id), type));
    } else {
      OutOfLine.CALLS.remove(writes.handles.of(type), id);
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
      throw Entities.missing(schema.require(name, WorldException.Kind.NOT_FOUND).name, entity.id());
    }
    return value;
  }

  /**
   * A component in its plain form, or null if the entity has none.
   *
   * @throws WorldException if the entity is dead
   */
  public @Nullable Object getOrNull(Entity entity, String name) {
    guard.checkRead(Names.fold(name), name);
    writes.entities.locate(entity.id(), name);
    Definition definition = schema.find(name);
    return definition == null ? null : storage.read(entity.id(), definition);
  }

  /** A component in its plain form, or null if the entity has none or is dead. */
  public @Nullable Object find(Entity entity, String name) {
    return contains(entity) ? getOrNull(entity, name) : null;
  }

  /** Whether the entity is alive and has the component. */
  public boolean contains(Entity entity, String name) {
    guard.checkThread();
    Definition definition = schema.find(name);
    return definition != null && storage.column(entity.id(), definition) != null;
  }

  /**
   * Adds or replaces a component; null removes it. The first value fixes the type, unless that was
   * declared. The value may be written as in JSON: a map for a struct, a list for a vector, a key
   * for an entity. Fields that it leaves out are zero.
   */
  public void set(Entity entity, String name, @Nullable Object value) {
    writes.namedWrites.set(entity.id(), name, value);
  }

  /** Removes a component, if it is there. */
  public void remove(Entity entity, String name) {
    set(entity, name, null);
  }

  /**
   * Sets several components as one write. Fields that a value leaves out keep what they hold. In a
   * system or an open query, the components that the entity has do not wait for those that it gains
   * or loses, unless a module guards any of them.
   */
  public void patch(Entity entity, Map<String, ? extends @Nullable Object> components) {
    writes.namedWrites.patch(entity.id(), components);
  }

  /** Copies all components of these living entities. */
  public Capture capture(List<Entity> entities) {
    guard.checkAlone("capture all components");
    return new Capture(storage, writes.entities, entities, null);
  }

  /** Copies these components, where they are there, of these living entities. */
  public Capture capture(List<Entity> entities, Collection<String> components) {
    components.forEach(name -> guard.checkRead(Names.fold(name), name));
    return new Capture(storage, writes.entities, entities, Filter.fold(components));
  }

  /** The components that this world knows. */
  public Components getComponents() {
    return components;
  }

  /** This world's single values. */
  public Resources getResources() {
    return resources;
  }

  /** This world's values for each cell of a rectangle. */
  public Layers getLayers() {
    return layers;
  }

  // Queries

  /** The entities that have all these components. */
  public Group group(String... components) {
    return new Group(queries, select(), schedule).with(components);
  }

  /** The entities that have this component. */
  public <A> Query1<A> query(Class<A> a) {
    return query(storeOf(a));
  }

  /** The entities that have this component. */
  public <A> Query1<A> query(Store<A> a) {
    return new Query1<>(queries, select(a));
  }

  /** The entities that have these components. */
  public <A, B> Query2<A, B> query(Class<A> a, Class<B> b) {
    return query(storeOf(a), storeOf(b));
  }

  /** The entities that have these components. */
  public <A, B> Query2<A, B> query(Store<A> a, Store<B> b) {
    return new Query2<>(queries, select(a, b));
  }

  /** The entities that have these components. */
  public <A, B, C> Query3<A, B, C> query(Class<A> a, Class<B> b, Class<C> c) {
    return query(storeOf(a), storeOf(b), storeOf(c));
  }

  /** The entities that have these components. */
  public <A, B, C> Query3<A, B, C> query(Store<A> a, Store<B> b, Store<C> c) {
    return new Query3<>(queries, select(a, b, c));
  }

  /** The entities that have these components. */
  public <A, B, C, D> Query4<A, B, C, D> query(Class<A> a, Class<B> b, Class<C> c, Class<D> d) {
    return query(storeOf(a), storeOf(b), storeOf(c), storeOf(d));
  }

  /** The entities that have these components. */
  public <A, B, C, D> Query4<A, B, C, D> query(Store<A> a, Store<B> b, Store<C> c, Store<D> d) {
    return new Query4<>(queries, select(a, b, c, d));
  }

  /** The entities that have the components which are the fields of this record or data class. */
  public <V> View<V> view(Class<V> type) {
    return new View<>(
        queries, Selection.of(storage, filters, Signature.ofView(type, writes.handles)));
  }

  /**
   * The entities that have lost this component, or died with it, since the running system last ran,
   * in id order.
   *
   * @throws IllegalStateException outside a system
   */
  public List<Entity> removed(Class<?> component) {
    return new EntityList(
        filters.of(writes.handles.of(component).folded).ids(Set.of(Change.Kind.REMOVE)));
  }

  /** Whether the query is one of this world. Ids mean nothing in any other. */
  public boolean owns(Query<?> query) {
    return query.belongsTo(queries);
  }

  private Selection select(Store<?>... stores) {
    return Selection.of(
        storage,
        filters,
        Signature.of(
            Arrays.stream(stores).<ComponentHandle<?>>map(store -> store.handle).toList()));
  }

  /**
   * A space over a vec2 or vec3 path, such as {@code "position"} or {@code
   * "worldTransform.position"}. The component need not exist yet.
   */
  public Space space(String path, Geometry geometry) {
    guard.checkThread();
    VectorPath vector = new VectorPath(schema, path);
    SpaceIndexes indexes =
        new SpaceIndexes(guard, pool, storage, changes, writes.entities, vector, geometry);
    return new Space(new SpacePart(indexes), queries);
  }

  // Observers

  /** Begins an observer of one typed component. */
  public <T> ValueObserver<T> observe(Class<T> type) {
    return observe(storeOf(type));
  }

  /** Begins an observer of one component. */
  public <T> ValueObserver<T> observe(Store<T> store) {
    return new ValueObserver<>(store, query(store), "observer of " + store.getName());
  }

  /** Begins an observer of the entities that have all these components. */
  public Observer observe(String... components) {
    return group(components).observe();
  }

  /** The events of a record or data class, which systems send to each other. */
  public <T> Events<T> events(Class<T> type) {
    return new Events<>(channels, type);
  }

  /**
   * Sends a named event to the listeners of {@link #onEmit} at the end of the next flush.
   *
   * @param data JSON values, entities, vectors and records, which are copied
   */
  public Emitted emit(
      String event, @Nullable Entity source, Map<String, ? extends @Nullable Object> data) {
    return events.emit(event, source, data, List.of());
  }

  /** Like {@link #emit}, and in a service the players who have these entities hear it too. */
  public Emitted emitTo(
      Collection<Entity> players,
      String event,
      @Nullable Entity source,
      Map<String, ? extends @Nullable Object> data) {
    return events.emit(event, source, data, List.copyOf(new LinkedHashSet<>(players)));
  }

  /** Like {@link #emit}, and in a service all players hear it too. */
  public Emitted emitToAll(
      String event, @Nullable Entity source, Map<String, ? extends @Nullable Object> data) {
    return events.emit(event, source, data, null);
  }

  /** Calls back with the emitted events at the end of each flush that has any. It may not write. */
  public Registration onEmit(Consumer<List<Emitted>> callback) {
    return events.listen(callback);
  }

  /**
   * Tells the observers what has changed, in rounds until their own writes have been told too.
   *
   * @throws SystemFailedException if one threw, or they were still writing after 16 rounds
   */
  public void flush() {
    ticker.flush();
  }

  // Systems and time

  /** Adds a system, which runs in every tick after those added before it. */
  public ScheduledSystem addSystem(String name, Consumer<Tick> system) {
    return systemOf(schedule.add(name, system));
  }

  /** The system with this name. */
  public ScheduledSystem system(String name) {
    return systemOf(schedule.get(name));
  }

  /** All systems in running order. */
  public List<ScheduledSystem> getSystems() {
    return schedule.all().stream().map(this::systemOf).toList();
  }

  private ScheduledSystem systemOf(SystemEntry entry) {
    return ScheduledSystem.of(entry, schedule, writes.handles);
  }

  /**
   * Flushes, runs the systems, and flushes again.
   *
   * @throws SystemFailedException if a system threw. The tick ended there, but counts and was
   *     flushed; that system's commands were dropped
   */
  public void tick() {
    ticker.tick();
  }

  /** The most threads that work on this world at once. */
  public int getThreads() {
    return pool.threads;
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
    return splitter.ranges(count, work);
  }

  /** The number of ticks so far, one under way included. */
  public long getTick() {
    return clock.tick;
  }

  /** The simulated seconds so far. */
  public double getTime() {
    return clock.tick * clock.dt;
  }

  /** The simulated seconds that each tick takes. */
  public double getDt() {
    return clock.dt;
  }

  /** The seed of the random numbers that {@link Tick#random()} gives. */
  public long getSeed() {
    return clock.seed;
  }

  /**
   * Whether a service is doing again what this world has done before: to bring it back from the
   * store, or to reach the past of a fork. Code with an effect outside the world should skip that
   * effect then. What it writes to the world must not depend on this.
   */
  public boolean isReplaying() {
    return inputs.replaying;
  }

  // The world as a whole

  /**
   * A digest, in 32 hex digits, of the tick, the entities with their keys and components, the kept
   * orders of references, the resources, and the events that wait. Worlds that hold the same data
   * have the same checksum on any machine, however they came by it. Opaque values are left out. It
   * takes linear time, and is no defence against deliberate collisions.
   */
  public String checksum() {
    return states.checksum();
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
    return new Snapshot(states.save(clock.seed, schema.strict));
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
    return immediately(() -> writes.transactions.atomically(work));
  }

  /**
   * In a system, applies the commands that wait and then does work whose changes take effect at
   * once. Elsewhere it only does the work.
   *
   * @throws IllegalStateException in an open query; use {@link #defer} there
   */
  public <T extends @Nullable Object> T immediately(Supplier<T> work) {
    return writes.commands.immediately(work);
  }

  /**
   * Does work that only reads, and returns its result. Classes that it was the first to use are
   * forgotten again, so the world is exactly as it was.
   *
   * @throws IllegalStateException if it writes, or adds a system or an observer
   */
  public <T extends @Nullable Object> T reading(Supplier<T> work) {
    return writes.transactions.reading(work);
  }

  /**
   * Adds a step to the atomic write under way, which runs if that is undone. It is for reversing a
   * change to state kept outside the world, and may not use the world. Outside one it does nothing.
   */
  public void onUndo(Runnable step) {
    guard.checkThread();
    storage.undo.push(step);
  }

  /**
   * Does work on an entity, all or nothing: now, or in a system or an open query as one command.
   * Later writes to that entity queue behind it.
   */
  public void defer(Entity entity, Runnable work) {
    writes.writer.defer(entity.id(), component -> true, work);
  }

  /** How many commands were skipped so far, because they were refused when they applied. */
  public long getSkippedCommands() {
    return writes.commands.skipped;
  }

  /** The object that a module filed under this class, or null if no module did. */
  public <T> @Nullable T extension(Class<T> type) {
    return type.cast(extensions.get(type));
  }

  /**
   * What Orrery's other modules may do with this world beyond its API.
   *
   * @hidden
   */
  @Internal
  public WorldAccess access() {
    return access;
  }

  /** The settings of a world. A builder can build many. */
  public static final class Builder {
    private static final int MAX_ENTITIES = 1 << 28;
    private static final int MAX_THREADS = 1024;

    private final Map<Class<?>, String> classNames = new HashMap<>();
    private boolean strict;
    private int maxEntities = MAX_ENTITIES;
    private int maxComponents = 1 << 16;
    private int threads = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);

    /** Lets tests share out even the least work. */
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
      classNames.put(Binding.declaredClass(type), name);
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
      world.install(modules.values());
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
      WorldImage image = snapshot.image;
      SystemsState.Installed saved = image.part(SystemsState.Installed.class);
      saved.checkModules(moduleVersions());
      Builder settings = new Builder().maxEntities(maxEntities).maxComponents(maxComponents);
      settings
          .dt(image.part(ClockState.Counters.class).dt())
          .seed(snapshot.getSeed())
          .strict(image.strict());
      settings.threads(threads).eager = eager;
      settings.classNames.putAll(classNames);
      settings.modules.putAll(modules);
      World world = settings.build();
      world.access.upgrades().restoredFrom(image);
      world.states.restore(image, moduleVersions().equals(saved.modules()));
      return world;
    }

    private Map<String, Integer> moduleVersions() {
      Map<String, Integer> versions = new LinkedHashMap<>();
      modules.forEach((name, module) -> versions.put(name, module.getVersion()));
      return Collections.unmodifiableMap(versions);
    }
  }
}
