package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.access.WorldLink;
import dev.orrery.ecs.internal.running.Observers;
import dev.orrery.ecs.internal.snapshots.WorldStates;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.writes.ReferenceIndex;
import dev.orrery.ecs.internal.writes.UniqueIndex;
import dev.orrery.ecs.internal.writes.WritePath;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What a module may do to a world while it is installed, and only then. */
public final class Installation {
  private final World world;
  private final ThreadGuard guard;
  private final Schema schema;
  private final WritePath writes;
  private final WorldStates states;
  private final Map<Class<?>, Object> extensions;
  private final WorldLink link;
  private boolean open = true;

  Installation(
      World world,
      ThreadGuard guard,
      Schema schema,
      WritePath writes,
      WorldStates states,
      WorldLink link,
      Map<Class<?>, Object> extensions) {
    this.world = world;
    this.guard = guard;
    this.schema = schema;
    this.writes = writes;
    this.states = states;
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
    return new Declaration<>(this, writes.terms, Store.of(writes.handles.create(type, true)));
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
    if (!open) {
      throw new IllegalStateException("The world is built. Use an Installation only in install().");
    }
  }

  void close() {
    open = false;
  }
}
