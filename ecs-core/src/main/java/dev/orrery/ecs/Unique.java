package dev.orrery.ecs;

import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.writes.UniqueIndex;
import org.jspecify.annotations.Nullable;

/** An index that lets at most one entity hold each value of a component, and finds that entity. */
public final class Unique<T> {
  private final UniqueIndex index;
  private final ThreadGuard guard;

  Unique(UniqueIndex index, ThreadGuard guard) {
    this.index = index;
    this.guard = guard;
  }

  /** The entity that holds this value once the waiting spawns and despawns apply, or null. */
  public @Nullable Entity find(T value) {
    guard.checkThread();
    return index.find(value);
  }

  /** The value that the entity's waiting spawn will give it; null if there is no such spawn. */
  @SuppressWarnings("unchecked") // The index holds what the codec of T has decoded.
  public @Nullable T awaitedBy(Entity entity) {
    guard.checkThread();
    return (T) index.awaitedBy(entity);
  }
}
