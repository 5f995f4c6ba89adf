package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Emitted;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a rule did.
 *
 * @param lastSkip why the last skipped effect was; null if none was
 */
public record RunReport(
    long matched, long skipped, @Nullable String lastSkip, List<Emitted> emitted) {
  static final RunReport NONE = new RunReport(0, 0, null, List.of());
}
