package dev.orrery.ecs;

import java.util.List;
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
  private final @Nullable Rows current;
  private final int currentRow;
  private final @Nullable Rows old;
  private final int oldRow;
  private final List<String> changed;
  private final boolean despawned;

  // One flat object, as a flush may make millions.
  Change(
      long id,
      @Nullable String key,
      @Nullable Rows current,
      int currentRow,
      @Nullable Rows old,
      int oldRow,
      List<String> changed,
      boolean despawned) {
    this.id = id;
    this.key = key;
    this.current = current;
    this.currentRow = currentRow;
    this.old = old;
    this.oldRow = oldRow;
    this.changed = changed;
    this.despawned = despawned;
  }

  /** The sort of change. */
  public Kind getKind() {
    return old == null ? Kind.ADD : current == null ? Kind.REMOVE : Kind.CHANGE;
  }

  /** The entity, which may be dead by now. */
  public Entity getEntity() {
    return new Entity(id);
  }

  /** The watched components when this round of delivery began; none for a remove. */
  public EntityState getCurrent() {
    return new EntityState(id, key, current, currentRow);
  }

  /** The watched components as last told; none for an add. */
  public EntityState getOld() {
    return new EntityState(id, key, old, oldRow);
  }

  /** The names of the watched components that came, went or differ. */
  public List<String> getChanged() {
    return changed;
  }

  /** Whether the entity left the filter by dying. */
  public boolean isDespawned() {
    return despawned;
  }

  @Override
  public String toString() {
    return getKind() + ": " + getOld() + " -> " + getCurrent();
  }
}
