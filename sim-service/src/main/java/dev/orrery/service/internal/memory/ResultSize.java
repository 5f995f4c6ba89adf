package dev.orrery.service.internal.memory;

import dev.orrery.ecs.Capture;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.EntityTable;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.rules.Probes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the memory that the result of a request holds. */
public final class ResultSize {
  private static final int OBJECT_BYTES = 24;
  private static final int SAMPLES = 16;

  private ResultSize() {}

  /**
   * Returns the estimated size in bytes. A long list is estimated from a sample of its elements.
   */
  public static long of(@Nullable Object result) {
    if (result instanceof Capture capture) {
      return capture.getBytes();
    } else if (result instanceof EntityTable table) {
      return of(table.entities());
    } else if (result instanceof RowTable table) {
      return of(table.rows());
    } else if (result instanceof Outcome outcome) {
      return of(outcome.body());
    } else if (result instanceof Probes.Samples samples) {
      return of(samples.rows());
    } else if (result instanceof String text) {
      return OBJECT_BYTES + (long) text.length();
    } else if (result instanceof Map<?, ?> map) {
      long bytes = OBJECT_BYTES;
      for (Object value : map.values()) {
        bytes += OBJECT_BYTES + of(value);
      }
      return bytes;
    } else if (result instanceof List<?> list && !list.isEmpty()) {
      int samples = Math.min(SAMPLES, list.size());
      long bytes = 0;
      for (int i = 0; i < samples; i++) {
        bytes += of(list.get((int) ((long) i * list.size() / samples)));
      }
      return OBJECT_BYTES + bytes / samples * list.size();
    }
    return OBJECT_BYTES;
  }
}
