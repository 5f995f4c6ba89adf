package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Blueprint;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One or more entities as they are written.
 *
 * @param count 0 if there is an expression for it
 * @param node where it stands in its document
 */
public record EntitySpec(
    Node node,
    @Nullable String key,
    @Nullable String prefab,
    @Nullable Object copy,
    long count,
    @Nullable Expression countExpression,
    List<EntitySpec> children,
    List<EntitySpec> linked) {
  private static final String ADVICE = " Components go under 'components'.";
  private static final Pattern NUMBER = Pattern.compile("\\s*[-+]?[0-9.]+\\s*");

  /** Stands in for every reference while types are inferred, since its targets come later. */
  private static final Entity ANY = new Entity(1);

  private static final List<String> KEYS =
      List.of("key", "components", "set", "count", "prefab", "copy", "children", "linked");

  /** The entity spec, or list of them, written here. */
  public static List<EntitySpec> parseAll(Node node) {
    return node.oneOrMany().stream().map(EntitySpec::parse).toList();
  }

  /** The entity spec written here. */
  public static EntitySpec parse(Node node) {
    if (!node.isPresent()) {
      throw node.expected("an entity spec, such as {components: {hp: 3}} or {}");
    }
    refuseTable(node);
    node.allowing("an entity spec", KEYS, ADVICE);
    node.get("components").map();
    String key = node.get("key").textOrNull();
    String prefab = node.get("prefab").isPresent() ? node.get("prefab").name() : null;
    Object copy = node.get("copy").value();
    node.get("set").map();
    boolean computed =
        node.get("count").value() instanceof String text && !NUMBER.matcher(text).matches();
    long count = computed ? 0 : node.get("count").whole(1, 0, Long.MAX_VALUE);
    if (key != null && count != 1) {
      throw node.get("count").refuse("A key names one entity. Leave out the key or the count.");
    }
    if (copy != null && prefab != null) {
      throw node.get("copy").refuse("An entity starts from a prefab or a copy. Leave one out.");
    }
    if (copy != null && !(copy instanceof String || copy instanceof Long)) {
      throw node.get("copy").expected("an entity's id or key");
    }
    return new EntitySpec(
        node,
        key,
        prefab,
        copy,
        count,
        computed ? Expression.parse(node.get("count")) : null,
        parseAll(node.get("children")),
        parseAll(node.get("linked")));
  }

  /**
   * The same under a rule's {@code spawn}, where it may also have the keys {@code clone} and {@code
   * as}.
   */
  static EntitySpec parseInRule(Node node) {
    refuseTable(node);
    node.allowing(
        "a spawn", Stream.concat(KEYS.stream(), Stream.of("clone", "as")).toList(), ADVICE);
    Map<String, @Nullable Object> rest = new LinkedHashMap<>(node.map());
    rest.keySet().retainAll(KEYS);
    EntitySpec spec = parse(node.withValue(rest));
    if (node.get("clone").isPresent() && (spec.prefab != null || spec.copy != null)) {
      throw node.get("clone")
          .refuse("An entity starts from a prefab, a copy or a clone. Keep one.");
    }
    if (node.get("as").isPresent() && (spec.count != 1 || spec.copy != null)) {
      throw node.get("as")
          .refuse("as names one new entity. For several, use each; in place of copy, use clone.");
    }
    return spec;
  }

  private static void refuseTable(Node node) {
    if (node.map().containsKey("csv") || node.map().containsKey("keyPrefix")) {
      throw node.refuse(
          "csv and keyPrefix stand directly under the entities of a world spec. To import into a world that is there, POST the file as text/csv.");
    }
  }

  /** The components of a change to an entity, which is written {@code {components: …}}. */
  public static Node parsePatch(Node node) {
    return node.allowing("a change to an entity", List.of("components"), ADVICE).get("components");
  }

  Node components() {
    return node.get("components");
  }

  /** Whether it has expressions of its own. */
  boolean hasExpressions() {
    return countExpression != null || !node.get("set").map().isEmpty();
  }

  /** Whether it, or a spec inside it, has this among its components. */
  boolean givesComponent(String name) {
    return flatten()
        .flatMap(spec -> spec.components().map().keySet().stream())
        .anyMatch(name::equalsIgnoreCase);
  }

  /** Checks its keys and data and infers their types, as spawning it would, but spawns nothing. */
  void inferComponents(World world) {
    for (EntitySpec spec : flatten().toList()) {
      Blueprint blueprint = world.blueprint();
      spec.node.get("key").at(() -> world.blueprint().key(spec.key));
      PrefabKeys.substitute(spec.components().sortedMap(), world.getComponents(), reference -> ANY)
          .forEach(blueprint::set);
      spec.components().at(() -> blueprint.spawn(0));
    }
  }

  /** This spec and all that are written inside it, in pre-order. */
  Stream<EntitySpec> flatten() {
    if (children.isEmpty() && linked.isEmpty()) {
      return Stream.of(this);
    }
    Stream<EntitySpec> inner = Stream.concat(children.stream(), linked.stream());
    return Stream.concat(Stream.of(this), inner.flatMap(EntitySpec::flatten));
  }
}
