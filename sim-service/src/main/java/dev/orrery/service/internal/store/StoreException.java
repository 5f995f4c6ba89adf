package dev.orrery.service.internal.store;

/** Thrown when the store cannot do what was asked. The message is safe to show to a client. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The reason for the failure. */
  public enum Kind {
    /** The database cannot be reached, or its disk is full. */
    AWAY,
    /** The database works, but cannot keep up with this world. */
    BUSY,
    /** Another process runs the world. */
    MOVED,
    /** The database's pages are corrupt. Retrying does not help. */
    DAMAGED
  }

  private final Kind kind;

  /** Creates an exception without a stack trace. The message should tell the client what to do. */
  public StoreException(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  /**
   * Creates the exception for a request that needs the database while it is unreachable or full.
   */
  public static StoreException away() {
    return new StoreException(
        Kind.AWAY,
        "The store is away or full. Try again shortly, with the same Idempotency-Key: a write may yet take effect.");
  }

  /** Creates the exception for a request whose world is moving from one process to another. */
  public static StoreException moved(String world) {
    return new StoreException(
        Kind.MOVED,
        "The world '"
            + world
            + "' is moving to another node. Try again shortly, with the same Idempotency-Key.");
  }

  /** Why the store refused. */
  public Kind kind() {
    return kind;
  }
}
