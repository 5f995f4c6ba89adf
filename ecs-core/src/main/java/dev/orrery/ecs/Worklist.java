package dev.orrery.ecs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Runs the reactions of modules one after another, so that a long chain needs no deep stack. */
final class Worklist {
  private static final int BASE_STEPS = 100_000;
  private static final int STEPS_PER_ENTITY = 64;

  private final Locations locations;
  private final UndoLog undo;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private boolean draining;

  Worklist(Storage storage) {
    this.locations = storage.locations;
    this.undo = storage.undo;
  }

  /** How many hooks one write may set off before it counts as endless. */
  static long stepsAllowed(Locations locations) {
    return BASE_STEPS + (long) STEPS_PER_ENTITY * locations.size();
  }

  /** Brings the indexes up to date with changes that are stored, then reacts to them. */
  void complete(List<Hooks.Passage> passages) {
    if (passages.isEmpty()) {
      return;
    }
    for (Hooks.Passage passage : passages) {
      Hooks hooks = passage.hooks();
      hooks.reindex(passage.id(), passage.before(), passage.after());
      for (Declaration.OnWrite<Object> reaction : hooks.reactions) {
        waiting.add(() -> react(reaction, passage));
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

  private void react(Declaration.OnWrite<Object> reaction, Hooks.Passage passage) {
    // An earlier reaction may have despawned it.
    if (locations.get(passage.id()) != Locations.NOWHERE) {
      Hooks hooks = passage.hooks();
      reaction.accept(
          new Entity(passage.id()),
          hooks.valueOf(passage.after()),
          hooks.valueOf(passage.before()));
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
