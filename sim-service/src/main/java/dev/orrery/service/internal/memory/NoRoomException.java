package dev.orrery.service.internal.memory;

/** Memory is short just now, and the same request may succeed later. */
public final class NoRoomException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A refusal whose message says what to do. */
  public NoRoomException(String message) {
    super(message, null, false, false);
  }
}
