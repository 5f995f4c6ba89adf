package dev.orrery.spec.internal.model;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parsed {@code players} section of a world spec.
 *
 * @param prefab the prefab that is spawned for a new player; null for an entity without components
 * @param namePath the component or field that receives a player's name, or null
 * @param leaveAfter the seconds without an open stream after which a player is despawned
 * @param anyoneMayJoin whether joining needs no credential
 */
public record PlayersSpec(
    Node node,
    @Nullable String prefab,
    @Nullable String namePath,
    int max,
    double leaveAfter,
    boolean anyoneMayJoin,
    List<String> calls,
    double callsPerSecond,
    Map<String, View> sees) {
  private static final int MAX_PLAYERS = 10_000;
  private static final int MAX_VIEWS = 32;

  /** One view under {@code sees}: which entities a player sees, and which values of each. */
  public record View(GroupSpec filter, @Nullable Expression within, Map<String, Expression> show) {}

  static PlayersSpec parse(Node node) {
    node.allowing(
        "players",
        List.of("prefab", "name", "max", "leaveAfter", "join", "calls", "callsPerSecond", "sees"));
    Node join = node.get("join");
    if (join.isPresent() && !List.of("trusted", "anyone").contains(join.text())) {
      throw join.expected("trusted or anyone");
    }
    if (node.get("sees").map().size() > MAX_VIEWS) {
      throw node.get("sees").expected("up to " + MAX_VIEWS + " views");
    }
    Map<String, View> sees = new LinkedHashMap<>();
    for (String name : node.get("sees").map().keySet()) {
      Node view = node.get("sees").get(name);
      sees.put(view.at(() -> Node.checkName(name)), parseView(view));
    }
    return new PlayersSpec(
        node,
        node.get("prefab").isPresent() ? node.get("prefab").name() : null,
        node.get("name").textOrNull(),
        (int) node.get("max").whole(100, 1, MAX_PLAYERS),
        node.get("leaveAfter").positive(60, 1e9),
        "anyone".equals(join.value()),
        node.get("calls").oneOrMany().stream().map(Node::name).toList(),
        node.get("callsPerSecond").positive(60, 10_000),
        sees);
  }

  private static View parseView(Node node) {
    node.allowing("a player's view", List.of("with", "without", "where", "within", "show"));
    if (node.get("with").oneOrMany().isEmpty()) {
      throw node.get("with")
          .refuse(
              "A view needs with: the components of the entities that it shows. For values of the whole world, show them on the player's own entity: where: self == viewer.");
    }
    Map<String, Expression> show = new LinkedHashMap<>();
    for (String name : node.get("show").map().keySet()) {
      Node column = node.get("show").get(name);
      show.put(column.at(() -> Node.checkName(name)), Expression.parse(column));
    }
    return new View(
        GroupSpec.parseAmong(node), Expression.parseIfPresent(node.get("within")), show);
  }
}
