package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A system or an observer threw, or observers never came to rest. What was written stays, and the
 * world can go on with its next tick.
 */
public final class SystemFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String system;
  private final long tick;

  /**
   * The failure of the system, observer or other work of this name.
   *
   * @hidden
   */
  @Internal
  public SystemFailedException(
      String system, long tick, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.system = system;
    this.tick = tick;
  }

  /**
   * The failure of a system or an observer that threw.
   *
   * @hidden
   */
  @Internal
  public static SystemFailedException threw(String what, String name, long tick, Throwable cause) {
    String reason =
        cause.getMessage() != null ? cause.getMessage() : cause.getClass().getSimpleName();
    return new SystemFailedException(
        name, tick, what + " '" + name + "' failed in tick " + tick + ": " + reason, cause);
  }

  /** The name of the system or observer. */
  public String getSystem() {
    return system;
  }

  /** The tick in which, or after which, it failed. */
  public long getTick() {
    return tick;
  }
}
