package dev.orrery.service.internal.store;

/**
 * A process's right to commit for one world.
 *
 * @param token what this process drew when it created or loaded the world, or {@link #ANY}
 * @param previousToken the token before that, which a server that has lost commits may have again
 */
record Ownership(long id, long token, long previousToken) {
  /** The token with which a world that is not loaded is deleted, whoever loaded it last. */
  static final long ANY = 0;
}
