package dev.orrery.service.internal.past;

import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.streams.DisconnectDetector;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.Read;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.CompletableFuture;

/**
 * Sends a request's read to the live world, or to a replay if the request has a {@code tick}
 * parameter. A replay is cancelled if the client disconnects.
 */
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

  /** Runs the read of a route whose only parameter is {@code tick}. */
  public <R> CompletableFuture<R> answer(String world, Read<R> read, HttpServletRequest request) {
    return answer(world, read, Parameters.of(request, "tick"), request);
  }
}
