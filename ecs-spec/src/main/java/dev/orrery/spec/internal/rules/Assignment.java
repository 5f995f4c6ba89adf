package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.access.Scalars;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Target;
import dev.orrery.spec.internal.expression.typing.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A type-checked assignment of an expression to a path.
 *
 * @param clears whether the expression is the literal null, which clears an entity field, an
 *     optional field or a map entry
 */
record Assignment(Target target, Term value, boolean clears) {
  /**
   * Compiles a mapping from paths to expressions, in name order. A value that is itself a mapping
   * gives one assignment for each of its fields.
   */
  static List<Assignment> compileAll(
      Node mapping, Scope scope, Function<Expression, Target> paths) {
    List<Assignment> all = new ArrayList<>();
    mapping
        .members()
        .forEach(
            (path, value) -> add(paths.apply(Expression.ofKey(value, path)), value, scope, all));
    return all;
  }

  /** Compiles the assignments for one entry of such a mapping. */
  static List<Assignment> compile(Target target, Node value, Scope scope) {
    List<Assignment> all = new ArrayList<>();
    add(target, value, scope, all);
    return all;
  }

  private static void add(Target target, Node value, Scope scope, List<Assignment> all) {
    Type type = target.type();
    if (value.value() instanceof Map<?, ?> fields
        && (!type.getFields().isEmpty() || type.getKind() == Type.Kind.MAP || fields.isEmpty())) {
      if (fields.isEmpty() && type.getKind() == Type.Kind.TAG) {
        add(target, value.withValue(true), scope, all);
      } else if (fields.isEmpty()) {
        throw value.refuse(
            "An empty mapping sets nothing. Give " + target + " a value, or one for a field.");
      }
      value
          .members()
          .forEach((name, member) -> add(target.field(name, member), member, scope, all));
      return;
    }
    Expression expression = Expression.parseFor(type, value);
    if (expression.isNull() && type.getKind() != Type.Kind.ENTITY && !target.mayBeCleared()) {
      throw value.refuse(
          "Only an entity field or an optional one can be set to null. To take a component away, use remove.");
    }
    all.add(new Assignment(target, scope.valueFor(type, expression), expression.isNull()));
  }

  /**
   * Wraps a value in one map for each field on the target's path, which is the form that {@code
   * World.patch} takes for a component.
   */
  static @Nullable Object nested(Target target, @Nullable Object value) {
    List<String> path = target.path();
    Object nested = written(target, value);
    for (int i = path.size() - 1; i > 0; i--) {
      nested = Collections.singletonMap(path.get(i), nested);
    }
    return nested;
  }

  /**
   * Converts an expression's result to the form that the world stores. For a tag that can be
   * removed, false becomes null, which removes it.
   */
  static @Nullable Object written(Target target, @Nullable Object value) {
    boolean tag =
        target.type().getKind() == Type.Kind.TAG
            && (target.path().size() == 1 || target.mayBeCleared());
    return tag && Objects.equals(value, false)
        ? null
        : Scalars.fromExpression(target.type(), value);
  }
}
