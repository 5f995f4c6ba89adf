package dev.orrery.spec.internal.commands;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a write, or a read of a value that may be null, gives back.
 *
 * @param created whether it made something new
 * @param body a plain tree, or null
 */
public record Outcome(boolean created, @Nullable Object body) {
  /** That of a write with nothing to show. */
  public static final Outcome EMPTY = new Outcome(false, null);

  static final Supplier<Outcome> NOTHING = () -> EMPTY;
}
