package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.WorldAccess;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the effects of a run have led to so far. Compiled code calls its methods by name. */
public final class RunLog {
  /** Whether resources may have changed. */
  boolean resourcesStale;

  /** Whether an entity may have come, gone, or gained or lost a component. */
  boolean reshaped;

  private final WorldAccess world;
  private long skipped;
  private @Nullable String lastSkip;
  private List<Emitted> emitted = new ArrayList<>();

  RunLog(WorldAccess world) {
    this.world = world;
  }

  /** The location now of an entity that had this one earlier in the run. */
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

  /** Applies an effect that only the world can refuse. */
  public void attempt(Runnable effect) {
    reshaped = true;
    try {
      effect.run();
    } catch (WorldException refusal) {
      refused(refusal);
    }
  }

  /** What the world refuses is skipped, unless it is past a limit. */
  void refused(WorldException refusal) {
    if (refusal.getKind() == WorldException.Kind.LIMIT) {
      throw refusal;
    }
    skip(String.valueOf(refusal.getMessage()));
  }

  void sent(Emitted event) {
    emitted.add(event);
  }

  /** Takes over what another has noted, as if that had come here and now. */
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
