package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Emitted;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one run of a rule.
 *
 * @param lastSkip the reason for the last skipped effect; null if none was skipped
 */
public record RunReport(
    long matched, long skipped, @Nullable String lastSkip, List<Emitted> emitted) {
  static final RunReport NONE = new RunReport(0, 0, null, List.of());
}
