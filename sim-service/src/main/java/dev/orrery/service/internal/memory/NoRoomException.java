package dev.orrery.service.internal.memory;

/** Thrown when memory is temporarily short. The same request may succeed if it is retried. */
public final class NoRoomException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Creates an exception without a stack trace. The message should tell the client what to do. */
  public NoRoomException(String message) {
    super(message, null, false, false);
  }
}
