package dev.orrery.service.internal.store;

/**
 * The fencing token that entitles a process to commit for one world.
 *
 * @param token the random number that this process chose when it created or loaded the world, or
 *     {@link #ANY}
 * @param previousToken the token before that, which a server that has lost commits may have
 *     reverted to
 */
record Ownership(long id, long token, long previousToken) {
  /**
   * A wildcard token, used to delete a world that is not loaded regardless of who owned it last.
   */
  static final long ANY = 0;
}
