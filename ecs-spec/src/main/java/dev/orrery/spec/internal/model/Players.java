package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.rules.Rule;
import dev.orrery.spec.internal.rules.RuleSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The players of a world: it handles joining, leaving and their rule calls.
 *
 * <p>A player authenticates with a secret ticket. Only digests of tickets are stored, so neither a
 * snapshot nor the journal can leak one. Any thread may read the spec and the seats.
 */
public final class Players {
  /**
   * The most tickets that one player holds. Joining again, as from another browser tab, adds a
   * ticket and drops the oldest beyond this limit.
   */
  private static final int MAX_TICKETS = 4;

  /**
   * One player's entity and credentials.
   *
   * @param account the name by which a trusted caller can rejoin as this player, or null
   * @param tickets the digests of the player's tickets, oldest first; empty in a copy of the world
   */
  public record Seat(Entity entity, @Nullable String account, List<String> tickets) {}

  private record Seats(List<Seat> all, Map<String, Seat> byTicket) {
    static Seats of(List<Seat> all) {
      Map<String, Seat> byTicket = new HashMap<>();
      all.forEach(seat -> seat.tickets.forEach(ticket -> byTicket.put(ticket, seat)));
      return new Seats(List.copyOf(all), byTicket);
    }
  }

  public final PlayersSpec spec;
  private final Simulation simulation;
  private final World world;
  private final PlayerViews views;
  private volatile Seats seats = Seats.of(List.of());

  /**
   * Creates the players of a world, and throws if the spec names something that the world lacks.
   */
  Players(Simulation simulation, PlayersSpec spec) {
    this.simulation = simulation;
    this.world = simulation.world();
    this.spec = spec;
    spec.sees()
        .forEach(
            (name, view) -> {
              Node node = spec.node().get("sees").get(name);
              node.at(() -> simulation.filters().checkNames(view.filter().names()))
                  .forEach(warning -> simulation.context().warnings().add(node, warning));
            });
    this.views = new PlayerViews(simulation.context(), simulation.filters(), spec);
    checkNames();
  }

  private void checkNames() {
    String prefab = spec.prefab();
    if (prefab != null) {
      spec.node()
          .get("prefab")
          .at(() -> simulation.prefabs().catalog().get(prefab, WorldException.Kind.INVALID));
    }
    for (Node call : spec.node().get("calls").oneOrMany()) {
      RuleSpec rule =
          call.at(() -> simulation.rules().get(call.text(), WorldException.Kind.INVALID)).spec();
      if (rule.args() == null || rule.node().get("with").oneOrMany().isEmpty()) {
        throw call.refuse(
            "A player calls a rule for its own entity. Give the rule '"
                + rule.name()
                + "' args and a with.");
      }
    }
    String path = spec.namePath();
    Type type = path == null ? Type.STRING : TypeSpec.at(world, path);
    if (type == null || type.getKind() != Type.Kind.STRING) {
      throw spec.node()
          .get("name")
          .expected("a declared string component or field, such as player.name");
    }
  }

  void checkUnbroken() {
    Compiled.checkUnbroken("the players", this::checkNames);
    views.checkUnbroken();
  }

  public PlayerViews views() {
    return views;
  }

  /**
   * Returns all seats. A seat's entity may have been despawned, since dead ones are only cleared at
   * the next join.
   */
  public List<Seat> seats() {
    return seats.all;
  }

  /** Whether the number of players who hold a ticket has reached the maximum. */
  public boolean isFull() {
    return seats.all.stream().filter(seat -> !seat.tickets.isEmpty()).count() >= spec.max();
  }

  /** Returns the seat that holds this ticket digest, or null. */
  public @Nullable Seat seatOf(String ticket) {
    return seats.byTicket.get(ticket);
  }

  /**
   * Adds a ticket to the player with this account, or spawns a new player if there is none. Returns
   * the player's entity.
   */
  public Entity join(String name, @Nullable String account, String ticket) {
    List<Seat> others = new ArrayList<>(seats.all);
    others.removeIf(seat -> !world.contains(seat.entity));
    Seat known =
        others.stream()
            .filter(seat -> account != null && account.equals(seat.account))
            .findFirst()
            .orElse(null);
    others.remove(known);
    if (others.stream().filter(seat -> !seat.tickets.isEmpty()).count() >= spec.max()) {
      throw WorldException.conflict(
          "The world is full: it has " + spec.max() + " players. Try again when one has left.");
    }
    List<String> tickets = new ArrayList<>(known == null ? List.of() : known.tickets);
    tickets.add(ticket);
    Entity entity = known == null ? spawn(name) : known.entity;
    others.add(
        new Seat(
            entity,
            account,
            List.copyOf(
                tickets.subList(Math.max(0, tickets.size() - MAX_TICKETS), tickets.size()))));
    replace(others);
    return entity;
  }

  private Entity spawn(String name) {
    Object components = name;
    String[] path = spec.namePath() == null ? new String[0] : spec.namePath().split("\\.", -1);
    for (int i = path.length - 1; i >= 0; i--) {
      components = Map.of(path[i], components);
    }
    Node entity =
        Node.root(
            Json.object(
                "prefab", spec.prefab(), "components", path.length == 0 ? null : components));
    return simulation.spawn(List.of(EntitySpec.parse(entity)), false).get(0);
  }

  /** Revokes a player's tickets, and despawns its entity if that is still alive. */
  public void leave(Entity player) {
    replace(seats.all.stream().filter(seat -> !seat.entity.equals(player)).toList());
    if (world.contains(player)) {
      world.despawn(player);
    }
  }

  /**
   * Calls a rule for a player, and returns the emitted events that the player may see. A call whose
   * arguments refer to a dead entity silently does nothing, so that a player cannot probe which
   * entities exist.
   *
   * @throws WorldException whose message may be shown to the player only if its kind is INVALID
   */
  public List<Emitted> call(Entity player, String name, Node arguments) {
    if (!world.contains(player)) {
      throw new WorldException(WorldException.Kind.NOT_FOUND, "The player has left.");
    }
    Rule rule = simulation.rules().get(name, WorldException.Kind.CONFLICT);
    if (!PlayerArguments.check(world, player, rule.spec(), arguments)) {
      return List.of();
    }
    try {
      return rule.call(arguments, player).emitted().stream()
          .filter(event -> event.isForAll() || event.getRecipients().contains(player))
          .toList();
    } catch (WorldException e) {
      throw WorldException.conflict(String.valueOf(e.getMessage()));
    }
  }

  private void replace(List<Seat> all) {
    Seats old = seats;
    seats = Seats.of(all);
    world.onUndo(() -> seats = old);
  }

  /**
   * Revokes all tickets, for use in a copy of a world. Players with an account keep their seats and
   * can rejoin as the same entity.
   */
  public void dropTickets() {
    replace(
        seats.all.stream()
            .filter(seat -> seat.account != null)
            .map(seat -> new Seat(seat.entity, seat.account, List.of()))
            .toList());
  }

  /** The seats as an immutable tree. */
  Object save() {
    return seats.all.stream()
        .map(
            seat ->
                Json.object(
                    "entity", seat.entity.id(), "account", seat.account, "tickets", seat.tickets))
        .toList();
  }

  void restore(Node saved) {
    replace(
        saved.elements().stream()
            .map(
                seat ->
                    new Seat(
                        new Entity(seat.get("entity").whole(1, 1, Long.MAX_VALUE)),
                        seat.get("account").textOrNull(),
                        seat.get("tickets").elements().stream().map(Node::text).toList()))
            .toList());
  }
}
