package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.WorldAccess;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records the outcome of a run's effects so far: skips, emitted events, and whether cached
 * locations and resources may be stale. Compiled code calls its methods by name.
 */
public final class RunLog {
  /** Whether resources may have changed. */
  boolean resourcesStale;

  /**
   * Whether an entity may have been spawned or despawned, or gained or lost a component, so that
   * earlier locations may be stale.
   */
  boolean reshaped;

  private final WorldAccess world;
  private long skipped;
  private @Nullable String lastSkip;
  private List<Emitted> emitted = new ArrayList<>();

  RunLog(WorldAccess world) {
    this.world = world;
  }

  /**
   * Returns an entity's current location, reusing the one from earlier in the run unless entities
   * may have moved.
   */
  public long locate(long id, long earlier) {
    return reshaped ? world.locate(id) : earlier;
  }

  static String nullValue(Object target) {
    return "The value for " + target + " was null.";
  }

  /** Counts an effect that is skipped for this reason. */
  public void skip(String reason) {
    skipped++;
    lastSkip = reason;
  }

  /** Applies an effect that the world may reject, and counts a rejection as a skip. */
  public void attempt(Runnable effect) {
    reshaped = true;
    try {
      effect.run();
    } catch (WorldException refusal) {
      refused(refusal);
    }
  }

  /**
   * Counts a rejected effect as skipped, but rethrows the exception if it reports an exceeded
   * limit.
   */
  void refused(WorldException refusal) {
    if (refusal.getKind() == WorldException.Kind.LIMIT) {
      throw refusal;
    }
    skip(String.valueOf(refusal.getMessage()));
  }

  void sent(Emitted event) {
    emitted.add(event);
  }

  /** Appends another log's skips and events to this one, and clears the other. */
  void takeFrom(RunLog other) {
    skipped += other.skipped;
    lastSkip = other.lastSkip == null ? lastSkip : other.lastSkip;
    emitted.addAll(other.emitted);
    reshaped |= other.reshaped;
    other.clear();
  }

  RunReport report(long matched) {
    return new RunReport(matched, skipped, lastSkip, emitted.isEmpty() ? List.of() : emitted);
  }

  void clear() {
    if (!emitted.isEmpty()) {
      emitted = new ArrayList<>();
    }
    skipped = 0;
    lastSkip = null;
    resourcesStale = false;
    reshaped = false;
  }
}
