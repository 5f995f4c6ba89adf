package dev.orrery.service.internal.worlds;

import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request to change how a world advances: pause it, resume it, step it or set its tick rate. */
public sealed interface Control {
  /** Stops ticking, and ends any step in progress. */
  record Pause() implements Control {}

  /** Starts ticking at the world's tick rate. */
  record Resume() implements Control {}

  /**
   * Runs this many ticks at full speed, or until a condition holds. The result is delivered when
   * the step ends.
   */
  record Step(long ticks, @Nullable Expression until) implements Control {}

  /** Sets the pace, in ticks per wall-clock second. */
  record SetPace(double tickRate) implements Control {}

  /**
   * The state of the world after the change.
   *
   * @param stoppedBy what ended a step; null for other changes
   */
  record Result(WorldInfo world, @Nullable String stoppedBy, List<String> warnings) {
    /** Converts this result to the reply for the client. */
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
