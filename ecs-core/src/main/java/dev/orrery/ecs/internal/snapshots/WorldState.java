package dev.orrery.ecs.internal.snapshots;

/**
 * One part of the data that decides a world's future. Listing it in {@link WorldStates} makes it
 * take part in snapshots, checksums and the memory count.
 *
 * <p>It takes part in atomic writes by pushing the reverse of each of its changes to the world's
 * {@link dev.orrery.ecs.internal.storage.UndoLog}, so that a failed write leaves {@link #save} and
 * {@link #addTo} as they were.
 */
public interface WorldState {
  /** A part as it was at one moment. It shares nothing mutable with any world. */
  interface Saved {
    /** Writes its sections, which the reader that {@link SnapshotFormat} lists reads back. */
    void writeTo(SnapshotOutput out);
  }

  /** Copies it, which must be quick: the world waits meanwhile. */
  Saved save();

  /**
   * Fills a newly built world, in which the parts before this one are restored. The image may have
   * been forged, so all that the kernel relies on must be checked.
   *
   * @param sameModules whether all that the modules have set up was once in the saved world too
   */
  void restore(WorldImage image, boolean sameModules);

  /** Adds its facts, in any order. */
  default void addTo(Checksum checksum) {}

  /** About the bytes of its arrays. This must visit no entity. */
  default long arrayBytes() {
    return 0;
  }

  /** About the bytes of the strings and lists that it holds. */
  default long objectBytes() {
    return 0;
  }
}
