package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.internal.storage.Locations;

/** What a search for locations is to give. One is used again for many searches. */
public final class Wanted {
  /** More hits than this are a crowd. */
  static final int CROWD = 512;

  /** The location of an entity to leave out, or -1. */
  public long except = Locations.NOWHERE;

  /** False saves sorting by id. The order then depends on earlier searches. */
  public boolean inOrder = true;

  /** Whether the block with the lowest ids will do for a crowd. */
  public boolean mayCut;

  /** How many hits, the excepted one among them, are enough to stop at. */
  int enough() {
    return mayCut ? CROWD + 1 : Integer.MAX_VALUE;
  }
}
