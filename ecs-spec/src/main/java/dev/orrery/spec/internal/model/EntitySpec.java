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
 * A parsed entity spec, which describes one or more entities to spawn, with their children and
 * linked entities.
 *
 * @param count the number of copies, or 0 if an expression gives it
 * @param node the spec's value and position in its document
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

  /**
   * A placeholder for every entity reference during type inference, when the targets may not exist
   * yet.
   */
  private static final Entity ANY = new Entity(1);

  private static final List<String> KEYS =
      List.of("key", "components", "set", "count", "prefab", "copy", "children", "linked");

  /** Parses one entity spec, or a list of them. */
  public static List<EntitySpec> parseAll(Node node) {
    return node.oneOrMany().stream().map(EntitySpec::parse).toList();
  }

  /** Parses one entity spec. */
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
   * Parses the entity spec under a rule's {@code spawn}, which may also have the keys {@code clone}
   * and {@code as}.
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

  /** Returns the components of an entity patch, which is written {@code {components: …}}. */
  public static Node parsePatch(Node node) {
    return node.allowing("a change to an entity", List.of("components"), ADVICE).get("components");
  }

  Node components() {
    return node.get("components");
  }

  /** Whether this spec has expressions, not counting those of nested specs and prefabs. */
  boolean hasExpressions() {
    return countExpression != null || !node.get("set").map().isEmpty();
  }

  /** Whether this spec, or one nested in it, lists the named component under {@code components}. */
  boolean givesComponent(String name) {
    return flatten()
        .flatMap(spec -> spec.components().map().keySet().stream())
        .anyMatch(name::equalsIgnoreCase);
  }

  /**
   * Validates the keys and component data and infers component types, as a spawn would, but spawns
   * nothing.
   */
  void inferComponents(World world) {
    for (EntitySpec spec : flatten().toList()) {
      Blueprint blueprint = world.blueprint();
      spec.node.get("key").at(() -> world.blueprint().key(spec.key));
      PrefabKeys.substitute(spec.components().sortedMap(), world.getComponents(), reference -> ANY)
          .forEach(blueprint::set);
      spec.components().at(() -> blueprint.spawn(0));
    }
  }

  /** Returns this spec and all specs nested in it, in pre-order. */
  Stream<EntitySpec> flatten() {
    if (children.isEmpty() && linked.isEmpty()) {
      return Stream.of(this);
    }
    Stream<EntitySpec> inner = Stream.concat(children.stream(), linked.stream());
    return Stream.concat(Stream.of(this), inner.flatMap(EntitySpec::flatten));
  }
}
