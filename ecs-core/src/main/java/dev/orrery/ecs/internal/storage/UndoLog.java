package dev.orrery.ecs.internal.storage;

import java.util.ArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The steps that reverse an all-or-nothing write. Nothing is recorded outside of one. */
public final class UndoLog {
  private static final long INACTIVE = 0;

  private final ArrayList<Runnable> steps = new ArrayList<>();
  private long firstId = INACTIVE;
  private long reversals;
  private long attempts;
  private long attempt;

  public boolean isActive() {
    return firstId != INACTIVE;
  }

  /** Whether this entity's values must be saved. Those of one spawned in this write need not. */
  boolean covers(long id) {
    return id < firstId;
  }

  /** How many steps have been run so far. Any of them may have moved rows and told nobody. */
  public long reversals() {
    return reversals;
  }

  /** Tells the innermost write under way from every other. */
  long currentAttempt() {
    return attempt;
  }

  /** How many steps it holds. */
  public int size() {
    return steps.size();
  }

  public void push(Runnable step) {
    if (isActive()) {
      steps.add(step);
    }
  }

  /** Does the work, and reverses it if it throws or is not to be kept. Calls may nest. */
  public <T extends @Nullable Object> T attempt(long nextId, boolean keep, Supplier<T> work) {
    long outerFirstId = firstId;
    int mark = steps.size();
    firstId = nextId;
    long outerAttempt = attempt;
    attempt = ++attempts;
    boolean done = false;
    try {
      T result = work.get();
      done = keep;
      return result;
    } finally {
      firstId = INACTIVE;
      while (!done && steps.size() > mark) {
        steps.remove(steps.size() - 1).run();
        reversals++;
      }
      firstId = outerFirstId;
      attempt = outerAttempt;
      if (!isActive()) {
        steps.clear();
        steps.trimToSize();
      }
    }
  }
}
