package dev.orrery.ecs;

import java.util.List;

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

  private final Kind kind;
  private final EntityState current;
  private final EntityState old;
  private final List<String> changed;
  private final boolean despawned;

  Change(Kind kind, EntityState current, EntityState old, List<String> changed, boolean despawned) {
    this.kind = kind;
    this.current = current;
    this.old = old;
    this.changed = changed;
    this.despawned = despawned;
  }

  /** The sort of change. */
  public Kind getKind() {
    return kind;
  }

  /** The entity, which may be dead by now. */
  public Entity getEntity() {
    return current.getEntity();
  }

  /** The watched components when this round of delivery began; none for a remove. */
  public EntityState getCurrent() {
    return current;
  }

  /** The watched components as last told; none for an add. */
  public EntityState getOld() {
    return old;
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
    return kind + ": " + old + " -> " + current;
  }
}
