package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.UndoLog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Runs the reactions of modules one after another, so that a long chain needs no deep stack. */
final class ReactionQueue {
  private static final int BASE_STEPS = 100_000;
  private static final int STEPS_PER_ENTITY = 64;

  private final Locations locations;
  private final UndoLog undo;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private boolean draining;

  ReactionQueue(Storage storage) {
    this.locations = storage.locations;
    this.undo = storage.undo;
  }

  /** How many hooks one write may set off before it counts as endless. */
  static long stepsAllowed(Locations locations) {
    return BASE_STEPS + (long) STEPS_PER_ENTITY * locations.size();
  }

  /** Brings the indexes up to date with changes that are stored, then reacts to them. */
  void complete(List<Hooks.CheckedWrite> writes) {
    if (writes.isEmpty()) {
      return;
    }
    for (Hooks.CheckedWrite write : writes) {
      Hooks hooks = write.hooks();
      hooks.reindex(write.id(), write.before(), write.after());
      for (Hooks.Reaction reaction : hooks.reactions) {
        waiting.add(() -> react(reaction, write));
        if (draining) {
          // A reaction may catch the failure of an atomic write of its own, and go on.
          undo.push(waiting::pollLast);
        }
      }
    }
    if (!draining) {
      drain();
    }
  }

  private void react(Hooks.Reaction reaction, Hooks.CheckedWrite write) {
    // An earlier reaction may have despawned it.
    if (locations.get(write.id()) != Locations.NOWHERE) {
      Hooks hooks = write.hooks();
      reaction.accept(
          new Entity(write.id()), hooks.decode(write.after()), hooks.decode(write.before()));
    }
  }

  private void drain() {
    long allowed = stepsAllowed(locations);
    draining = true;
    try {
      for (Runnable step = waiting.poll(); step != null; step = waiting.poll()) {
        if (allowed-- == 0) {
          throw new WorldException(
              WorldException.Kind.LIMIT,
              "The onWrite hooks of modules keep causing each other. Let them stop at a fixed point.");
        }
        step.run();
      }
    } finally {
      draining = false;
      waiting.clear();
    }
  }
}
