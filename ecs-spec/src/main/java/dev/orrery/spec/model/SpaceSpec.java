package dev.orrery.spec.model;

import dev.orrery.ecs.Geometry;
import dev.orrery.spec.data.Node;
import dev.orrery.spec.expression.Context;
import dev.orrery.spec.expression.Expression;
import dev.orrery.spec.expression.Sort;
import dev.orrery.spec.expression.Unit;
import java.util.List;
import java.util.Objects;

/**
 * Where a world's entities stand, and the shape of the space that they stand in.
 *
 * @param path a vec2 or vec3 component, or such a field of one
 */
record SpaceSpec(Node node, String path, Geometry geometry) {
  static SpaceSpec parse(Node node) {
    node.allowing("a space", List.of("component", "size", "wrap", "grid"));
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
    return new SpaceSpec(node, path, geometry);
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
