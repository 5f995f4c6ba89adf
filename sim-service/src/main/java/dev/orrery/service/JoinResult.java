package dev.orrery.service;

import dev.orrery.ecs.Entity;

/**
 * The entity and ticket of a player who has {@linkplain WorldHandle#join joined} a world.
 *
 * @param ticket the secret that authenticates the player's client on the routes under {@code
 *     …/play}
 */
public record JoinResult(Entity entity, String ticket) {
  /** Omits the ticket, so that it does not end up in logs. */
  @Override
  public String toString() {
    return "JoinResult[entity=" + entity + "]";
  }
}
