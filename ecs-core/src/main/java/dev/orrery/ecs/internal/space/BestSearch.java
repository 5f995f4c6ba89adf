package dev.orrery.ecs.internal.space;

/** A search for the few best points, which a tree can lead past all that cannot be among them. */
interface BestSearch {
  /** Whether a point at this distance, with this id, would be better than one that it has. */
  boolean losesTo(double distance, long id);

  /**
   * Whether of two boxes, each with its least distance and id, the first should be searched first.
   */
  boolean prefers(double distance, long id, double otherDistance, long otherId);

  void offer(RadiusSearch search, int slot);
}
