package dev.orrery.ecs.internal.writes;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.collections.IdMap;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.storage.UndoLog;
import org.jspecify.annotations.Nullable;

/** The entities of the despawn under way, which its hooks may add to. */
public final class DyingEntities {
  /** In the order in which they were added. */
  final LongList inOrder = new LongList();

  private final UndoLog undo;
  private @Nullable IdMap members;

  public DyingEntities(UndoLog undo) {
    this.undo = undo;
  }

  boolean isUnderWay() {
    return members != null;
  }

  void begin() {
    members = new IdMap();
  }

  void end() {
    members = null;
    inOrder.clear();
  }

  /** False if it is among them already. */
  boolean add(long id) {
    boolean added = requireNonNull(members).put(id, 1) == 0;
    if (added) {
      inOrder.add(id);
      undo.push(this::removeLast);
    }
    return added;
  }

  /** Matters only to an atomic write that fails inside a hook, while the despawn goes on. */
  private void removeLast() {
    if (members != null) {
      members.remove(inOrder.removeLast());
    }
  }

  /** A hook may tie a new holder to a member whose holders were already added. */
  void tied(long holder, long target) {
    if (members != null && members.get(target) != 0) {
      add(holder);
    }
  }
}
