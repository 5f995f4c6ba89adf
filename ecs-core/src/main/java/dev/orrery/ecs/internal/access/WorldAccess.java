package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.changes.SharedChanges;
import dev.orrery.ecs.internal.running.Clock;
import dev.orrery.ecs.internal.running.Inputs;
import dev.orrery.ecs.internal.snapshots.ObjectSizes;
import dev.orrery.ecs.internal.snapshots.TablesState;
import dev.orrery.ecs.internal.snapshots.TypeFormat;
import dev.orrery.ecs.internal.snapshots.WorldStates;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.FieldArrays;
import dev.orrery.ecs.internal.storage.LayerSet;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.ResourceValues;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.threads.WorkerPool;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.writes.ReferenceIndex;
import dev.orrery.ecs.internal.writes.WritePath;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What Orrery's other modules may do with a world beyond its API.
 *
 * <p>A <i>location</i> says where an entity is stored. It holds until any entity is spawned or
 * despawned, or gains or loses a component.
 */
public final class WorldAccess {
  private final ThreadGuard guard;
  private final Storage storage;
  private final Locations locations;
  private final Schema schema;
  private final ResourceValues resources;
  private final Coercion coercion;

  private final WritePath writes;
  private final LayerSet layers;
  private final TimedCalls timedCalls;
  private final WorldStates states;
  private final Upgrades upgrades;
  private final Inputs inputs;
  private final Clock clock;
  private final SharedChanges sharedChanges;

  public WorldAccess(
      ThreadGuard guard,
      Storage storage,
      Schema schema,
      ResourceValues resources,
      WritePath writes,
      WorldStates states,
      Upgrades upgrades,
      Inputs inputs,
      LayerSet layers,
      TimedCalls timedCalls,
      SharedChanges sharedChanges,
      Clock clock) {
    this.clock = clock;
    this.sharedChanges = sharedChanges;
    this.layers = layers;
    this.timedCalls = timedCalls;
    this.writes = writes;
    this.upgrades = upgrades;
    this.inputs = inputs;
    this.guard = guard;
    this.storage = storage;
    this.locations = storage.locations;
    this.schema = schema;
    this.resources = resources;
    this.coercion = new Coercion(storage);

    this.states = states;
  }

  /** The location of the entity with this id; -1 if it is not alive. */
  public long locate(long id) {
    return locations.get(id);
  }

  /** The names of all components of a living entity. */
  public List<String> componentsOf(long id) {
    return Arrays.stream(storage.tables.at(locate(id)).columns)
        .map(column -> column.definition.name)
        .toList();
  }

  /** A number that grows whenever a table is dropped, by an undo too. */
  public long tablesDropped() {
    return storage.tables.version() >>> Integer.SIZE;
  }

  /** The id of the entity at a location. */
  public long idAt(long location) {
    return storage.idAt(location);
  }

  /**
   * Fast access to the fields of a component.
   *
   * @throws WorldException if the world has not seen it
   */
  public Accessor accessor(String component) {
    guard.checkThread();
    Definition definition = schema.require(component, WorldException.Kind.NOT_FOUND);
    return new Accessor(guard, storage, coercion, writes.writer, definition);
  }

  /** The plain form that a component of this name and type would store. Nothing changes. */
  public @Nullable Object coerce(String name, Type type, @Nullable Object value) {
    guard.checkThread();
    return coercion.coerce(type.stored(), value, null, Place.of(name));
  }

  /** A type as text that keeps the widths of its numbers and the constants of its enums. */
  public static String exactText(Type type) {
    return TypeFormat.toText(type.stored());
  }

  /**
   * Declares a component with a type from {@link #exactText}, if a write would otherwise infer one.
   */
  public void declareUnlessKnown(String component, String exactType) {
    guard.checkWritable("declare a component");
    if (schema.find(component) == null
        && !schema.strict
        && component.equals(schema.changes.of(component).name())) {
      schema.declare(component, TypeFormat.fromText(exactType));
    }
  }

  /** Fast access to a layer. */
  public LayerAccess layer(String name) {
    guard.checkThread();
    return new LayerAccess(layers.require(name));
  }

  /** How many steps the atomic write under way holds, to be able to undo itself. */
  public int undoSteps() {
    return storage.undo.size();
  }

  /**
   * Lets each {@link ChangeView} read what has changed since the last call, which follows a flush.
   */
  public void publishChanges(Runnable readers) {
    sharedChanges.publish(readers);
  }

  /** Tells a listener the name of each system, observer and timed call as soon as it has run. */
  public void afterEachWriter(Consumer<String> listener) {
    clock.afterWriter = listener;
  }

  /** Tells that listener of code that the world itself has not run. */
  public void noteWriter(String name) {
    clock.afterWriter.accept(name);
  }

  public TimedCalls timedCalls() {
    return timedCalls;
  }

  /** Takes the id of an entity that {@link #spawnReserved} will make. */
  public long reserveId() {
    guard.checkWritable("reserve an id");
    return storage.takeIds(1);
  }

  /**
   * Makes the entity of a reserved id, inside an atomic write: bare, or as a copy of another and
   * its family.
   */
  public void spawnReserved(long id, @Nullable String key, long original) {
    if (original == 0) {
      writes.spawner.checkRoom(1);
      writes.spawner.placeEmpty(id, 1, key);
    } else {
      writes.families.copyNow(original, id, key, List.of());
    }
  }

  /** Fast access to a resource. */
  public ResourceAccess resource(String name) {
    guard.checkThread();
    return new ResourceAccess(storage, resources, resources.require(name));
  }

  /**
   * A new search for the entities whose component refers to one by a field, and has a text in
   * another.
   */
  public HolderSearch newHolderSearch(
      String component, String field, String textField, String text) {
    Definition definition = schema.require(component, WorldException.Kind.NOT_FOUND);
    ReferenceIndex index =
        writes.terms.hooks.references.stream()
            .filter(known -> known.definition == definition && known.field.equals(field))
            .findFirst()
            .orElseThrow();
    return new HolderSearch(
        locations,
        index,
        FieldArrays.of(storage.tables, definition, definition.type.leafAt(component, textField)),
        text);
  }

  /**
   * A number that grows whenever a component or a layer comes or goes, or a component gains a
   * field.
   */
  public long componentsVersion() {
    guard.checkThread();
    return schema.version() + layers.version();
  }

  /** The same for resources. */
  public long resourcesVersion() {
    guard.checkThread();
    return resources.schema.version();
  }

  /** About the bytes of the world's arrays, which a snapshot copies. This visits no entity. */
  public long arrayBytes() {
    guard.checkThread();
    return states.arrayBytes();
  }

  /** What the arrays of an entity with every component would take. */
  public long widestEntityBytes() {
    guard.checkThread();
    return TablesState.bytesOfRows(
        1,
        schema.definitions().stream().mapToLong(component -> component.type.leaves.length).sum());
  }

  /** About the bytes of the world's strings and lists, which a snapshot shares. */
  public long objectBytes() {
    guard.checkThread();
    return states.objectBytes();
  }

  /** The same estimate for a tree of maps, lists and scalars. */
  public static long bytesOf(@Nullable Object tree) {
    return ObjectSizes.of(tree);
  }

  public Upgrades upgrades() {
    return upgrades;
  }

  /** Tells the world's code whether its past is being replayed. */
  public void setReplaying(boolean replaying) {
    inputs.replaying = replaying;
  }

  /** Makes the next tick take these values for its inputs, and not ask their sources. */
  public void replayInputs(Map<String, ?> recorded) {
    inputs.replay(recorded);
  }

  /** The inputs that the last tick has read, as {@link #replayInputs} takes them. */
  public Map<String, Object> lastInputs() {
    return inputs.lastRead();
  }

  /** From now on, refuses every write that is not made within {@link #asHost}. */
  public void confine() {
    guard.confine();
  }

  /** Does work that may write to a confined world. One thread at a time may do so. */
  public void asHost(Runnable work) {
    guard.asHost(work);
  }

  /** The thread for which this one is working: itself, unless it is helping with parallel work. */
  public static Thread originThread() {
    return WorkerPool.origin();
  }
}
