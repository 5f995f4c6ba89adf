package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.changes.ChangeSet;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The net change of one entity since an observer was last told. It never changes, and any thread
 * may read it.
 */
public final class Change {
  /** How the entity's place in the observer's filter changed. */
  public enum Kind {
    /** It matches now, and did not. */
    ADD,
    /** It matched and matches, and a watched component differs. */
    CHANGE,
    /** It matched, and does not now. */
    REMOVE
  }

  private final long id;
  private final @Nullable String key;
  private final ChangeSet.Shape shape;
  private final int oldRow;
  private final int currentRow;

  /** It keeps no hold on the other changes of its set. */
  Change(ChangeSet changes, int index) {
    id = changes.id(index);
    key = changes.key(index);
    shape = changes.shape(index);
    oldRow = changes.oldRow(index);
    currentRow = changes.currentRow(index);
  }

  /**
   * The changes of a set, each made when it is read.
   *
   * @hidden
   */
  @Internal
  public static List<Change> listOf(ChangeSet changes) {
    return new Listed(changes);
  }

  private static final class Listed extends AbstractList<Change> implements RandomAccess {
    private final ChangeSet changes;

    Listed(ChangeSet changes) {
      this.changes = changes;
    }

    @Override
    public Change get(int index) {
      return new Change(changes, Objects.checkIndex(index, size()));
    }

    @Override
    public int size() {
      return changes.size();
    }
  }

  /** The sort of change. */
  public Kind getKind() {
    return shape.kind();
  }

  /** The entity, which may be dead by now. */
  public Entity getEntity() {
    return new Entity(id);
  }

  /** The watched components when this round of delivery began; none for a remove. */
  public EntityState getCurrent() {
    return new EntityState(id, key, shape.current(), currentRow);
  }

  /** The watched components as last told; none for an add. */
  public EntityState getOld() {
    return new EntityState(id, key, shape.old(), oldRow);
  }

  /** The names of the watched components that came, went or differ. */
  public List<String> getChanged() {
    return shape.changed();
  }

  /** Whether the entity left the filter by dying. */
  public boolean isDespawned() {
    return shape.despawned();
  }

  @Override
  public String toString() {
    return getKind() + ": " + getOld() + " -> " + getCurrent();
  }
}
