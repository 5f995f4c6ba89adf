package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.internal.space.SpaceIndexes;
import java.util.function.LongConsumer;

/** Lets a host count and free the indexes of a space. No search gives another result for that. */
public final class IndexMemory {
  private final SpaceIndexes indexes;

  public IndexMemory(SpaceIndexes indexes) {
    this.indexes = indexes;
  }

  /** Tells a listener about how many bytes each new index will take. It may refuse by throwing. */
  public void beforeIndexing(LongConsumer listener) {
    indexes.beforeIndexing(listener);
  }

  /** Frees every index. This may only be done between ticks. */
  public void dropAll() {
    indexes.dropAll();
  }
}
