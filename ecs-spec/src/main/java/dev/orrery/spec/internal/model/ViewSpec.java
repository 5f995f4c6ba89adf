package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.runtime.Warnings;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.List;
import java.util.Map;

/**
 * Validates the {@code view} section of a world spec, which says how the explorer displays the
 * world.
 */
final class ViewSpec {
  private static final List<String> KEYS =
      List.of("color", "size", "heading", "label", "ground", "sliders");
  private static final List<String> RANGE = List.of("min", "max", "step");
  private static final Map<String, Sort> SORTS =
      Map.of("color", Sort.STRING, "size", Sort.FLOAT, "heading", Sort.VEC2);

  private ViewSpec() {}

  /** Throws if a view's expressions or sliders are not valid for the world. */
  static void check(Node view, Context context) {
    Scope scope = new Unit(context, true).scope();
    view.allowing("a view", KEYS)
        .members()
        .forEach(
            (key, node) -> {
              if (key.equals("sliders")) {
                node.members()
                    .forEach(
                        (name, range) -> checkSlider(name, range, context.world().getResources()));
              } else if (key.equals("ground")) {
                node.perform(() -> context.lattice.checkHasCells("ground"));
                Formula.ofCell(context, cell -> cell.of(Sort.STRING, Expression.parse(node)));
              } else {
                Sort sort = SORTS.get(key);
                var unused =
                    sort == null
                        ? scope.any(Expression.parse(node))
                        : scope.of(sort, Expression.parse(node));
              }
            });
  }

  private static void checkSlider(String name, Node range, Resources resources) {
    Type type = resources.typeOf(name);
    if (type == null) {
      throw WorldException.unknown(
              WorldException.Kind.INVALID, "resource", name, resources.getTypes().keySet())
          .within(range.path());
    }
    if (!type.equals(Type.INT) && !type.equals(Type.FLOAT)) {
      throw range.refuse("A slider needs an int or a float, but '" + name + "' is a " + type + ".");
    }
    range.allowing("a slider", RANGE).get("step").positive(1, Double.MAX_VALUE);
    if (!(range.get("min").value() instanceof Number min
        && range.get("max").value() instanceof Number max
        && min.doubleValue() < max.doubleValue()
        && Double.isFinite(max.doubleValue() - min.doubleValue()))) {
      throw range.refuse(
          "A slider needs two numbers with min below max, such as {min: 0, max: 10}.");
    }
  }

  /**
   * Warns about resources written like a slider, with {@code value} beside {@code min}, {@code max}
   * or {@code step}. Such a resource is a struct and not a number, which its author probably did
   * not intend.
   */
  static void warnOfRanges(Node resources, Warnings warnings) {
    resources
        .members()
        .forEach(
            (name, node) -> {
              if (node.value() instanceof Map<?, ?> fields
                  && fields.containsKey("value")
                  && RANGE.stream().anyMatch(fields::containsKey)) {
                warnings.add(
                    node,
                    "This is a struct, so its number is res.%s.value. For a number with a slider, write only its value here, and view: {sliders: {%1$s: {min: 0, max: 10}}}."
                        .formatted(name));
              }
            });
  }
}
