package dev.orrery.spec.internal.commands;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The result of a write, or of a read whose value may be null.
 *
 * @param created whether the write created something
 * @param body a tree of maps, lists and scalars, or null
 */
public record Outcome(boolean created, @Nullable Object body) {
  /** The outcome of a write that returns nothing. */
  public static final Outcome EMPTY = new Outcome(false, null);

  static final Supplier<Outcome> NOTHING = () -> EMPTY;
}
