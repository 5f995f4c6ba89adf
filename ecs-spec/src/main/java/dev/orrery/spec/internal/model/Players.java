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
 * Who plays in a world. It keeps only digests of tickets, so no snapshot or journal gives a ticket
 * away. Any thread may read its spec and its seats.
 */
public final class Players {
  /** A player who joins again, as from another tab, keeps this many tickets. */
  private static final int MAX_TICKETS = 4;

  /**
   * One player.
   *
   * @param account the name by which a trusted caller can join as this player again; or null
   * @param tickets their digests, oldest first. There are none in a copy of the world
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

  /** Refuses a spec that names what the world lacks. */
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

  /** All of them. The entity of one may have died since the last join. */
  public List<Seat> seats() {
    return seats.all;
  }

  /** Whether it has as many as it may. */
  public boolean isFull() {
    return seats.all.stream().filter(seat -> !seat.tickets.isEmpty()).count() >= spec.max();
  }

  /** The player who has the ticket of this digest, or null. */
  public @Nullable Seat seatOf(String ticket) {
    return seats.byTicket.get(ticket);
  }

  /** Gives a ticket to the player who has this account, or to a new one. */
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

  /** Despawns a player's entity, if it is still alive, and ends its tickets. */
  public void leave(Entity player) {
    replace(seats.all.stream().filter(seat -> !seat.entity.equals(player)).toList());
    if (world.contains(player)) {
      world.despawn(player);
    }
  }

  /**
   * Calls a rule for a player, and returns what it has emitted to that player. A call that names a
   * dead entity does nothing, so that it cannot tell which are alive.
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

  /** Makes this a copy of its world, in which no ticket holds. Accounts keep their entities. */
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
