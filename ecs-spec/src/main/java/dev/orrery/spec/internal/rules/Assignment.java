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
 * A path and the expression for it.
 *
 * @param clears whether the expression is the literal null, which clears an entity field, an
 *     optional one or an entry of a map
 */
record Assignment(Target target, Term value, boolean clears) {
  /**
   * One for each path of a mapping by name, and for each field where a value is itself a mapping.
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

  /** Those for one member of such a mapping. */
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
   * The value as {@link World#patch} takes it for the component: in a map for each field on the
   * way.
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
   * The result of an expression as the world takes it. A tag that is set to false goes, where it
   * can.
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
