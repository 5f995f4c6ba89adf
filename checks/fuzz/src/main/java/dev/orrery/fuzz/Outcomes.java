package dev.orrery.fuzz;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.document.DocumentException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells a proper refusal from a fault. */
final class Outcomes {
  private Outcomes() {}

  /** The result, or null if the input was refused with a message. */
  static <T> @Nullable T unlessRefused(Supplier<@Nullable T> work) {
    try {
      return work.get();
    } catch (WorldException | DocumentException refusal) {
      if (Objects.toString(refusal.getMessage(), "").isBlank()) {
        throw new AssertionError("A refusal says nothing", refusal);
      }
    } catch (SystemFailedException failure) {
      checkIsProper(failure);
    }
    return null;
  }

  /** Whether the work was done, and not refused. */
  static boolean accepts(Runnable work) {
    Supplier<@Nullable Boolean> done =
        () -> {
          work.run();
          return true;
        };
    return unlessRefused(done) != null;
  }

  /** A rule may stop its world at a limit, but never by an accident in Java. */
  static void checkIsProper(@Nullable SystemFailedException failure) {
    Throwable cause = failure == null ? null : failure.getCause();
    if (cause != null && !(cause instanceof WorldException)) {
      throw new AssertionError("A rule threw", cause);
    }
  }

  static void checkEqual(String what, @Nullable Object expected, @Nullable Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError(what + ": expected " + expected + " but got " + actual);
    }
  }
}
