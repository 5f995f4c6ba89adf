package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.access.WorldLink;
import dev.orrery.ecs.internal.running.Inputs;
import dev.orrery.ecs.internal.running.Observers;
import dev.orrery.ecs.internal.snapshots.WorldStates;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import dev.orrery.ecs.internal.writes.ReferenceIndex;
import dev.orrery.ecs.internal.writes.UniqueIndex;
import dev.orrery.ecs.internal.writes.WritePath;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a module may do to a world while it is installed, and only then. */
public final class Installation {
  private final World world;
  private final ThreadGuard guard;
  private final Schema schema;
  private final WritePath writes;
  private final WorldStates states;
  private final Map<Class<?>, Object> extensions;
  private final WorldLink link;
  private final Inputs inputs;

  /** The one that is being installed; null once all are. */
  private @Nullable WorldModule module;

  Installation(
      World world,
      ThreadGuard guard,
      Schema schema,
      WritePath writes,
      WorldStates states,
      Inputs inputs,
      WorldLink link,
      Map<Class<?>, Object> extensions) {
    this.world = world;
    this.guard = guard;
    this.schema = schema;
    this.writes = writes;
    this.states = states;
    this.inputs = inputs;
    this.link = link;
    this.extensions = extensions;
  }

  /** The world, for adding systems, observers and resources. */
  public World getWorld() {
    return world;
  }

  /** Declares the component that a class stands for. */
  public <T> Declaration<T> declare(Class<T> type) {
    checkOpen();
    ComponentHandle<T> handle = writes.handles.create(type, true);
    handle.definition().hasStore = true;
    return new Declaration<>(this, writes.terms, Store.of(handle));
  }

  /**
   * Declares a named component, whose values may also be scalars such as {@link Entity}. Only here
   * may a name start with {@code _}, which marks a built-in.
   */
  public <T> Declaration<T> declare(String name, Class<T> type) {
    checkOpen();
    schema.admitBuiltIn(name, Binding.of(type).type);
    return new Declaration<>(this, writes.terms, Store.of(writes.handles.create(name, type, true)));
  }

  /**
   * Declares a value that systems read from outside the world, such as a price or the weather. The
   * source is asked at most once in a tick, on a thread of the world, so it should be quick. A
   * service journals what it gave, and a replay reads that in its place.
   *
   * @param type a class that has a form as data, such as {@code Double} or a record
   * @return gives the value of the tick under way, and throws between ticks
   */
  public <T> Supplier<T> input(String name, Class<T> type, Supplier<T> source) {
    checkOpen();
    Inputs.Source declared = inputs.declare(name, type, source);
    return () -> type.cast(inputs.get(declared));
  }

  /** Begins to say how this module's data has changed since its earlier versions. */
  public Migrations migrations() {
    checkOpen();
    return new Migrations(this, schema.changes, requireNonNull(module));
  }

  /**
   * Calls back for every entity that is despawned, while it and its family can still be read. If
   * the callback throws, nothing is despawned.
   */
  public void onDespawn(Consumer<Entity> callback) {
    checkOpen();
    writes.terms.hooks.despawnHooks.add(callback);
  }

  /**
   * Calls back at the start of each round of a flush, with what the observer would be told, if that
   * is anything. Observers hear of the callback's writes in that same round.
   */
  public void beforeDelivery(Observer observer, Consumer<List<Change>> callback) {
    checkOpen();
    observer.onAll(Observers.Phase.BEFORE_DELIVERY, callback);
  }

  /**
   * Tests a world that was filled from a snapshot, whose data has passed no {@link
   * Declaration#check} and may be forged. The check only reads, and refuses the snapshot by
   * throwing a {@link WorldException}.
   */
  public void checkRestored(Runnable check) {
    checkOpen();
    states.restoreChecks.add(check);
  }

  /** Files the module's object for this world, which {@link World#extension} gives back. */
  public <T> void extend(Class<T> type, T extension) {
    checkOpen();
    if (extensions.putIfAbsent(type, extension) != null) {
      throw WorldException.conflict(
          "Cannot extend the world with " + type.getSimpleName() + " twice. Install one module.");
    }
  }

  /**
   * What it takes to tie this world to a second one.
   *
   * @hidden
   */
  @Internal
  public WorldLink link() {
    checkOpen();
    return link;
  }

  Reference referenceOf(ReferenceIndex index) {
    return new Reference(index, guard, writes.writer);
  }

  <T> Unique<T> uniqueOf(UniqueIndex index) {
    return new Unique<>(index, guard);
  }

  void checkOpen() {
    if (module == null) {
      throw new IllegalStateException("The world is built. Use an Installation only in install().");
    }
  }

  void install(WorldModule next) {
    module = next;
    next.install(this);
  }

  void close() {
    module = null;
  }
}
