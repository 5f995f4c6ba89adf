package dev.orrery.service.internal.players;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.access.Caller;
import dev.orrery.service.internal.access.PlayerTicket;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.streams.Streams;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldEntry;
import dev.orrery.service.internal.worlds.WorldRegistry;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.commands.PlayerCommand;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Players;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * The controller through which players join, stream their views, call rules and leave.
 * Unauthenticated clients can reach these routes, so each checks the credentials itself. Error
 * responses reveal nothing that a player may not see, not even whether the world exists.
 */
@Controller
@RequestMapping("/api/worlds/{world}")
public final class PlayerController {

  private final WorldRegistry worlds;
  private final Streams streams;
  private final Bodies bodies;

  PlayerController(WorldRegistry worlds, Streams streams, Bodies bodies) {
    this.worlds = worlds;
    this.streams = streams;
    this.bodies = bodies;
  }

  @PostMapping("/players")
  DeferredResult<Reply> join(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request, "ticket");
    Caller caller = Caller.of(request);
    Node name =
        bodies
            .readSmall(request, Caller.MAX_PLAYERS_BODY_BYTES)
            .allowing("a join", List.of("name"))
            .get("name");
    WorldEntry entry = caller.writes() ? worlds.get(world) : find(world, mayNotJoin(caller));
    return Reply.when(entry.use(running -> join(running, caller, name)), Function.identity());
  }

  private static CompletableFuture<Reply> join(RunningWorld world, Caller caller, Node name) {
    Players players =
        caller.writes() ? world.simulation().requirePlayers() : world.simulation().players();
    PlayerTicket shown = caller.ticket();
    Players.Seat seat = players == null || shown == null ? null : players.seatOf(shown.digest());
    if (seat == null || shown == null) {
      return joinAnew(world, caller, name);
    }
    world.listener(PlayerHost.class).countRequest(seat.entity());
    return world
        .submit(() -> world.simulation().world().contains(seat.entity()))
        .thenCompose(
            alive ->
                alive
                    ? completedFuture(joined(seat.entity(), shown))
                    : joinAnew(world, caller, name));
  }

  private static CompletableFuture<Reply> joinAnew(RunningWorld world, Caller caller, Node name) {
    Players players = world.simulation().players();
    boolean open = players != null && players.spec.anyoneMayJoin() && !caller.isRejected();
    boolean onlyRejoins = caller.ticket() != null && !name.isPresent() && caller.subject() == null;
    if (players == null || onlyRejoins || !(caller.writes() || caller.subject() != null || open)) {
      throw mayNotJoin(caller);
    }
    String account =
        caller.writes() && name.isPresent()
            ? (open ? null : PlayerCommand.Join.checkName(name))
            : caller.subject();
    String label =
        account != null && !name.isPresent() ? account : PlayerCommand.Join.checkName(name);
    if (!caller.writes()) {
      world.listener(PlayerHost.class).countJoin(caller.subject());
    }
    PlayerTicket ticket = PlayerTicket.create();
    CompletableFuture<Outcome> outcome =
        world.write(new PlayerCommand.Join(label, account, ticket.digest()), null);
    return (caller.writes()
            ? outcome
            : hidingCause(
                outcome,
                refusal ->
                    players.isFull()
                        ? new Problem(
                            Problem.Kind.CONFLICT,
                            "The world is full. Try again when a player has left.")
                        : cannotNow()))
        .thenApply(done -> joined(requireNonNull(done.body()), ticket));
  }

  private static Reply joined(Object entity, PlayerTicket ticket) {
    return Reply.json(201, Json.object("entity", entity, "ticket", ticket.text()))
        .header("Cache-Control", "no-store");
  }

  private static Problem mayNotJoin(Caller caller) {
    if (caller.subject() != null) {
      return new Problem(Problem.Kind.NOT_FOUND, "There is no such world, or it has no players.");
    }
    return caller.ticket() != null
        ? noTicket()
        : new Problem(
            caller.reads() ? Problem.Kind.FORBIDDEN : Problem.Kind.UNAUTHORIZED,
            "Joining needs a write token or a valid JWT, unless the world is there and has players.join: anyone.");
  }

  @GetMapping("/play")
  Object watch(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request, "ticket");
    PlayerTicket ticket = ticketOf(request);
    return streams.open(
        find(world, noTicket()),
        running -> {
          Entity player = admit(running, ticket);
          running.listener(PlayerHost.class).countStream(player);
          return (same, opened) -> new PlayerStream(streams, running, player, opened);
        });
  }

  @PostMapping("/play/{rule}")
  Object call(@PathVariable String world, @PathVariable String rule, HttpServletRequest request) {
    Parameters.of(request, "ticket");
    PlayerTicket ticket = ticketOf(request);
    Node arguments = bodies.readSmall(request, Caller.MAX_PLAYERS_BODY_BYTES);
    return Reply.soon(
        find(world, noTicket())
            .use(
                running -> {
                  Entity player = admit(running, ticket);
                  List<String> calls = running.simulation().requirePlayers().spec.calls();
                  if (!calls.contains(rule)) {
                    throw new Problem(
                        Problem.Kind.FORBIDDEN,
                        "A player may call only these rules: " + calls + ".");
                  }
                  return hidingCause(
                      running.write(new PlayerCommand.Call(player, rule, arguments), null),
                      PlayerController::refusalOfCall);
                }),
        Reply::of);
  }

  private static Problem refusalOfCall(WorldException refusal) {
    return switch (refusal.getKind()) {
      case NOT_FOUND -> noTicket();
      case INVALID -> new Problem(Problem.Kind.INVALID, String.valueOf(refusal.getMessage()));
      case CONFLICT, LIMIT -> cannotNow();
    };
  }

  @DeleteMapping("/play")
  DeferredResult<Reply> leave(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request, "ticket");
    PlayerTicket ticket = ticketOf(request);
    return Reply.when(
        find(world, noTicket())
            .use(
                running ->
                    hidingCause(
                        running.write(new PlayerCommand.Leave(admit(running, ticket)), null),
                        refusal -> cannotNow())),
        Reply::noContent);
  }

  private static PlayerTicket ticketOf(HttpServletRequest request) {
    PlayerTicket ticket = Caller.of(request).ticket();
    if (ticket == null) {
      throw noTicket();
    }
    return ticket;
  }

  /**
   * Finds a world that may have players, or throws the given problem. The usual error for an
   * unknown world would reveal the names of other worlds. A sleeping world without players is not
   * loaded.
   */
  private WorldEntry find(String world, Problem refusal) {
    try {
      WorldEntry entry = worlds.get(world);
      if (entry.mayHavePlayers()) {
        return entry;
      }
    } catch (WorldException unknown) {
      // Respond exactly as for a world without players.
    }
    throw refusal;
  }

  /**
   * Returns the player that a ticket belongs to, and applies the player's rate limit. This submits
   * no task to the world, so unauthenticated clients cannot fill its mailbox.
   */
  private static Entity admit(RunningWorld world, PlayerTicket ticket) {
    Players players = world.simulation().players();
    Players.Seat seat = players == null ? null : players.seatOf(ticket.digest());
    if (seat == null) {
      throw noTicket();
    }
    world.listener(PlayerHost.class).countRequest(seat.entity());
    return seat.entity();
  }

  private static CompletableFuture<Outcome> hidingCause(
      CompletableFuture<Outcome> write, Function<WorldException, Problem> refusal) {
    return write.exceptionallyCompose(
        failure -> {
          Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
          return CompletableFuture.failedFuture(
              cause instanceof WorldException e ? refusal.apply(e) : failure);
        });
  }

  static Problem noTicket() {
    return new Problem(
        Problem.Kind.UNAUTHORIZED,
        "This needs the ticket of a player who is in this world. Join by POST …/players, and send the ticket as a bearer token or as ?ticket=.");
  }

  private static Problem cannotNow() {
    return new Problem(Problem.Kind.CONFLICT, "The world cannot take this now. Try again later.");
  }
}
