package dev.orrery.service.internal.store;

/** The store cannot do what was asked. The message is fit to be shown to a caller. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why not. */
  public enum Kind {
    /** The database cannot be reached, or its disk is full. */
    AWAY,
    /** The store works, but has too much to do for this world. */
    BUSY,
    /** Another process runs the world. */
    MOVED,
    /** The database cannot read its own pages. Trying again does not help. */
    DAMAGED
  }

  private final Kind kind;

  /** A refusal whose message says what to do. */
  public StoreException(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  /** The refusal of a request that needs the store, while that is away or full. */
  public static StoreException away() {
    return new StoreException(
        Kind.AWAY,
        "The store is away or full. Try again shortly, with the same Idempotency-Key: a write may yet take effect.");
  }

  /** The refusal of a request for a world that is on its way from one process to another. */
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
