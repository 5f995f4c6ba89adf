package dev.orrery.service.internal.past;

import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.streams.DisconnectDetector;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.Read;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.CompletableFuture;

/** Answers the read of a request: now, or at the tick that its parameter {@code tick} names. */
public final class ReadDispatcher {
  private final Worlds worlds;
  private final DisconnectDetector disconnects;

  ReadDispatcher(Worlds worlds, DisconnectDetector disconnects) {
    this.worlds = worlds;
    this.disconnects = disconnects;
  }

  public <R> CompletableFuture<R> answer(
      String world, Read<R> read, Parameters parameters, HttpServletRequest request) {
    Long tick = parameters.tick("tick");
    Lease lease = RequestBudget.leaseOf(request);
    return tick == null
        ? worlds.read(world, read, lease)
        : disconnects.watch(request, worlds.readAt(world, tick, read, lease));
  }

  /** The same for a route that has no other parameter. */
  public <R> CompletableFuture<R> answer(String world, Read<R> read, HttpServletRequest request) {
    return answer(world, read, Parameters.of(request, "tick"), request);
  }
}
