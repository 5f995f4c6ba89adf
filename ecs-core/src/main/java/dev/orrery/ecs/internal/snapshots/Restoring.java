package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.WorldException;

/** The refusals that all parts share as they are restored. */
final class Restoring {
  private Restoring() {}

  /** Does work whose refusals would not say by themselves that a snapshot is to blame. */
  static void explain(Runnable work) {
    try {
      work.run();
    } catch (WorldException refusal) {
      String message = "Cannot restore the snapshot. " + refusal.getMessage();
      throw new WorldException(refusal.getKind(), message).within(refusal.getPath());
    }
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw WorldException.invalid("It is malformed: " + otherwise + ". Use another.");
    }
  }
}
