package dev.orrery.service;

import dev.orrery.ecs.Entity;

/**
 * A player who has {@linkplain WorldHandle#join joined}.
 *
 * @param ticket the secret with which the player's client uses the routes under {@code …/play}
 */
public record JoinResult(Entity entity, String ticket) {
  /** Without the ticket, which does not belong in a log. */
  @Override
  public String toString() {
    return "JoinResult[entity=" + entity + "]";
  }
}
