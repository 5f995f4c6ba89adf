package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.functions.BuiltIns;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The parsed {@code space} section of a world spec. It names the component that holds positions,
 * and gives the geometry of the space.
 *
 * @param path a vec2 or vec3 component, or such a field of one
 */
record SpaceSpec(Node node, String path, Geometry geometry, int neighbours) {
  /**
   * Whether any length in the space's {@code size} is an expression. If so, the space can be parsed
   * only after the resources are set.
   */
  static boolean hasExpressions(Node node) {
    return node.get("size").elements().stream().anyMatch(Node::isExpression);
  }

  /**
   * Returns the space with each expression in its {@code size} replaced by its value in this world.
   */
  static Node resolve(Node node, World world) {
    Context context = new Context(world, BuiltIns.TABLE, "position", Geometry.unbounded());
    Map<String, @Nullable Object> space = new LinkedHashMap<>(node.map());
    space.put(
        "size",
        node.get("size").elements().stream()
            .map(
                length ->
                    length.isExpression()
                        ? new Formula(
                                context,
                                false,
                                scope ->
                                    scope.matching(
                                        "a number", Sort::isNumber, Expression.parse(length)))
                            .begin(world.getSeed())
                            .value(null)
                        : length.value())
            .toList());
    return node.withValue(space);
  }

  static SpaceSpec parse(Node node) {
    node.allowing("a space", List.of("component", "size", "wrap", "grid", "neighbours"));
    String path = Objects.requireNonNullElse(node.get("component").textOrNull(), "position");
    Geometry geometry =
        node.get("size").isPresent() ? bounded(node.get("size")) : Geometry.unbounded();
    for (String key : List.of("wrap", "grid")) {
      if (node.get(key).bool(false)) {
        if (!node.get("size").isPresent()) {
          throw node.get(key).refuse(key + " needs a size. Add size: [width, height].");
        }
        Geometry plain = geometry;
        geometry = node.get("size").at(() -> key.equals("wrap") ? plain.wrapping() : plain.grid());
      }
    }
    return new SpaceSpec(node, path, geometry, neighbours(node.get("neighbours"), geometry));
  }

  private static int neighbours(Node node, Geometry geometry) {
    int count = (int) node.whole(8, 4, 8);
    if (count % 2 != 0) {
      throw node.expected("4, 6 or 8");
    }
    if (node.isPresent() && !(geometry.isGrid() && geometry.getSize().size() == 2)) {
      throw node.refuse("neighbours is for a flat grid. Add size: [w, h] and grid: true.");
    }
    if (count == 6 && geometry.isWrapping() && geometry.getSize().get(1) % 2 != 0) {
      throw node.refuse("Hexagons wrap only with an even number of rows. Change the height.");
    }
    Lattice lattice = new Lattice(geometry, count);
    if (count != 8) {
      node.perform(() -> lattice.checkHasCells("neighbours"));
    }
    return count;
  }

  private static Geometry bounded(Node size) {
    double[] lengths =
        size.elements().stream()
            .mapToDouble(length -> length.positive(0, Double.MAX_VALUE))
            .toArray();
    if (lengths.length != 2 && lengths.length != 3) {
      throw size.expected("two or three lengths, such as [100, 100]");
    }
    return size.at(
        () ->
            lengths.length == 2
                ? Geometry.bounded(lengths[0], lengths[1])
                : Geometry.bounded(lengths[0], lengths[1], lengths[2]));
  }

  /**
   * Returns a warning if the space is a grid and some entities are between or outside its cells,
   * where no cell lookup finds them.
   */
  List<String> warnings(Context context) {
    String component = path.split("\\.", -1)[0];
    if (!geometry.isGrid() || !isVector(context)) {
      return List.of();
    }
    Expression offGrid =
        Expression.parse(Node.root("self.%s != confine(self.%s)".formatted(path, path)));
    Formula test = new Formula(context, true, scope -> scope.condition(offGrid)).begin(0);
    List<Entity> strays =
        context.world().group(component).toList().stream().filter(test::test).toList();
    return strays.isEmpty()
        ? List.of()
        : List.of(
            "%d entities, such as %s, are on no cell of the grid. Put confine(…) around their %s."
                .formatted(strays.size(), strays.get(0), path));
  }

  private boolean isVector(Context context) {
    Type type = context.world().getComponents().typeOf(path);
    return node.get("component").isPresent() || (type != null && Sort.of(type).isVector());
  }

  /**
   * Checks that the position component exists and is a vector, if the spec names one explicitly.
   */
  void check(Context context) {
    Node component = node.get("component");
    if (component.isPresent()) {
      new Unit(context, true)
          .scope()
          .matching("a vec2 or vec3", Sort::isVector, Expression.parse(component));
    }
  }
}
