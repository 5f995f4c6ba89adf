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
 * Where a world's entities stand, and the shape of the space that they stand in.
 *
 * @param path a vec2 or vec3 component, or such a field of one
 */
record SpaceSpec(Node node, String path, Geometry geometry, int neighbours) {
  /**
   * Whether a length of the space at this node is an expression, which needs the world's resources.
   */
  static boolean hasExpressions(Node node) {
    return node.get("size").elements().stream().anyMatch(Node::isExpression);
  }

  /** The space with numbers for those expressions, as they come out in this world. */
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

  /** A warning if entities stand between or outside the cells of a grid, where no cell has them. */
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
            "%d entities, such as %s, are on no cell of the grid. Use floor or confine for their %s."
                .formatted(strays.size(), strays.get(0), path));
  }

  private boolean isVector(Context context) {
    Type type = context.world().getComponents().typeOf(path);
    return node.get("component").isPresent() || (type != null && Sort.of(type).isVector());
  }

  /** A component that the spec names itself must be there, and be a vector. */
  void check(Context context) {
    Node component = node.get("component");
    if (component.isPresent()) {
      new Unit(context, true)
          .scope()
          .matching("a vec2 or vec3", Sort::isVector, Expression.parse(component));
    }
  }
}
