package dev.orrery.ecs.internal.storage;

/** The last few entities that came, went or changed their components, for lists that catch up. */
public final class RecentChanges {
  /** A power of two. */
  public static final int KEPT = 64;

  private final long[] ids = new long[KEPT];
  private long count;

  /** How many changes there have been. Only the last {@link #KEPT} can be read. */
  public long count() {
    return count;
  }

  public long idAt(long change) {
    return ids[(int) change & (KEPT - 1)];
  }

  void add(long id) {
    ids[(int) count++ & (KEPT - 1)] = id;
  }

  /** Stands for more changes than are kept. */
  void addMany() {
    count += KEPT + 1;
  }
}
