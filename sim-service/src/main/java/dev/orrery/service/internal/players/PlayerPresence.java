package dev.orrery.service.internal.players;

import dev.orrery.ecs.Entity;
import dev.orrery.spec.internal.model.Players;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the open streams, the rate limits and the last-seen time of each player in one world. It
 * is thread-safe.
 */
final class PlayerPresence {
  private static final int MAX_STREAMS = 4;

  private static final class Presence {
    final TokenBucket calls;
    final TokenBucket openings = new TokenBucket(1, 2 * MAX_STREAMS);
    final List<PlayerStream> streams = new ArrayList<>();
    List<String> tickets = List.of();
    long seenNanos = System.nanoTime();

    Presence(double callsPerSecond) {
      calls = new TokenBucket(callsPerSecond, Math.max(MAX_STREAMS, callsPerSecond));
    }
  }

  private final Players players;
  private final Map<Entity, Presence> presences = new HashMap<>();

  PlayerPresence(Players players) {
    this.players = players;
  }

  private Presence presenceOf(Entity player) {
    return presences.computeIfAbsent(player, same -> new Presence(players.spec.callsPerSecond()));
  }

  synchronized boolean mayCall(Entity player) {
    return presenceOf(player).calls.tryTake();
  }

  synchronized boolean mayOpen(Entity player) {
    return presenceOf(player).openings.tryTake();
  }

  /**
   * Adds a stream. If the player now has too many, this removes and returns the oldest, and
   * otherwise returns null.
   */
  synchronized @Nullable PlayerStream add(PlayerStream stream) {
    List<PlayerStream> own = presenceOf(stream.player).streams;
    own.add(stream);
    return own.size() > MAX_STREAMS ? own.remove(0) : null;
  }

  synchronized void remove(PlayerStream stream) {
    Presence presence = presences.get(stream.player);
    if (presence != null && presence.streams.remove(stream)) {
      presence.seenNanos = System.nanoTime();
    }
  }

  synchronized List<PlayerStream> streams() {
    return presences.values().stream().flatMap(presence -> presence.streams.stream()).toList();
  }

  synchronized List<PlayerStream> streamsOf(Entity player) {
    Presence presence = presences.get(player);
    return presence == null ? List.of() : List.copyOf(presence.streams);
  }

  /**
   * Returns the players who have neither had a stream nor rejoined for longer than the spec's
   * {@code leaveAfter}.
   */
  synchronized List<Entity> absent() {
    long now = System.nanoTime();
    List<Entity> absent = new ArrayList<>();
    Set<Entity> seated = new HashSet<>();
    for (Players.Seat seat : players.seats()) {
      seated.add(seat.entity());
      Presence presence = presenceOf(seat.entity());
      if (seat.tickets().isEmpty()
          || !presence.streams.isEmpty()
          || !seat.tickets().equals(presence.tickets)) {
        presence.tickets = seat.tickets();
        presence.seenNanos = now;
      } else if (now - presence.seenNanos > players.spec.leaveAfter() * 1e9) {
        absent.add(seat.entity());
        // Restart the timeout, so that a failed removal is retried after the same delay.
        presence.seenNanos = now;
      }
    }
    presences
        .entrySet()
        .removeIf(entry -> !seated.contains(entry.getKey()) && entry.getValue().streams.isEmpty());
    return absent;
  }
}
