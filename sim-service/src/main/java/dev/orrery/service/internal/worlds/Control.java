package dev.orrery.service.internal.worlds;

import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change to how a world advances. */
public sealed interface Control {
  /** Stops ticking, and ends a step under way. */
  record Pause() implements Control {}

  /** Ticks at the world's pace. */
  record Resume() implements Control {}

  /**
   * Runs this many ticks at full speed, or until a condition holds. Its result comes at the end.
   */
  record Step(long ticks, @Nullable Expression until) implements Control {}

  /** Sets the pace, in ticks per wall-clock second. */
  record SetPace(double tickRate) implements Control {}

  /**
   * The world after the change.
   *
   * @param stoppedBy what ended a step; null for other changes
   */
  record Result(WorldInfo world, @Nullable String stoppedBy, List<String> warnings) {
    /** The reply that tells of it. */
    public Outcome toOutcome() {
      Map<String, @Nullable Object> body = world.describe();
      if (stoppedBy != null) {
        body.put("stoppedBy", stoppedBy);
      }
      if (!warnings.isEmpty()) {
        body.put("warnings", warnings);
      }
      return new Outcome(false, body);
    }
  }
}
