package dev.orrery.ecs;

import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.EntityList;
import dev.orrery.ecs.internal.writes.ReferenceIndex;
import dev.orrery.ecs.internal.writes.Writer;
import java.util.List;

/**
 * The reverse index of an entity field: for each target, the entities that refer to it. It is never
 * stale, and each operation costs in proportion to the holders of that one target.
 */
public final class Reference {
  /** How a reference ties its holder to its target. */
  public enum Option {
    /** Holders stay in the order in which they came, or were moved to; otherwise in id order. */
    KEEPS_ORDER,
    /** The holder is despawned with its target, and so the target must be alive. */
    DIES_WITH_TARGET,
    /** The holder is copied whenever this target is. */
    COPIED_WITH_TARGET,
    /** The holder is copied when all the targets of its component that have this option are. */
    COPIED_WITH_ALL_TARGETS
  }

  private final ReferenceIndex index;
  private final ThreadGuard guard;
  private final Writer writer;

  Reference(ReferenceIndex index, ThreadGuard guard, Writer writer) {
    this.index = index;
    this.guard = guard;
    this.writer = writer;
  }

  /** The entities that refer to the target. */
  public List<Entity> holders(Entity target) {
    guard.checkThread();
    return new EntityList(index.holderIds(target.id()));
  }

  /** How many entities refer to the target. */
  public int count(Entity target) {
    guard.checkThread();
    return index.count(target.id());
  }

  /** The entities that have holders, in id order. */
  public List<Entity> targets() {
    guard.checkThread();
    return new EntityList(index.targets());
  }

  /**
   * Moves a holder among those of its target. In a system or an open query this is a command.
   *
   * @param index its final position; negative or past the end for the last
   */
  public void move(Entity holder, int index) {
    if (!this.index.has(Option.KEEPS_ORDER)) {
      throw new IllegalStateException("Cannot move a holder: declare the reference KEEPS_ORDER.");
    }
    writer.defer(
        holder.id(), this.index.definition::equals, () -> this.index.move(holder.id(), index));
  }
}
