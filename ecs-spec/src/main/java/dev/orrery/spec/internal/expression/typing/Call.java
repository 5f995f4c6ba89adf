package dev.orrery.spec.internal.expression.typing;

import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A function call or operator that is being type-checked, together with its scope. Built-in
 * functions use it to check their arguments.
 */
public record Call(Scope scope, Syntax.Call syntax) {
  public String name() {
    return syntax.name();
  }

  public int arity() {
    return syntax.arguments().size();
  }

  public Unit unit() {
    return scope.unit;
  }

  public Conversions conversions() {
    return scope.unit.conversions;
  }

  public Syntax argument(int index) {
    return syntax.arguments().get(index);
  }

  public Expr any(int index) {
    return scope.type(argument(index));
  }

  public Expr of(int index, Sort sort) {
    return scope.fit(argument(index), sort);
  }

  public Expr number(int index) {
    return scope.expect(argument(index), "a number", Sort::isNumber);
  }

  public Expr vector(int index) {
    return scope.expect(argument(index), "a vec2 or vec3", Sort::isVector);
  }

  /** Type-checks all arguments, each of which must fit this sort. */
  public List<Expr> all(Sort sort) {
    return IntStream.range(0, arity()).mapToObj(i -> of(i, sort)).toList();
  }

  public List<Expr> all() {
    return IntStream.range(0, arity()).mapToObj(this::any).toList();
  }

  /** Converts these values to their common sort, or throws if they have none. */
  public List<Expr> joined(List<Expr> values) {
    return joined(scope, syntax, values);
  }

  public static List<Expr> joined(Scope scope, Syntax at, List<Expr> given) {
    List<Expr> values =
        given.stream().anyMatch(value -> value.sort.isNumber())
            ? given.stream().map(scope.unit.conversions::jsonAsNumber).toList()
            : given;
    Sort sort = Sort.NULL;
    for (Expr value : values) {
      Sort both = sort.join(value.sort);
      if (both == null) {
        throw new ExpressionException(
            at,
            "Expected values of one type, but got "
                + sort.describe()
                + " and "
                + value.sort.describe()
                + "."
                + Advice.between(sort, value.sort));
      }
      sort = both;
    }
    Sort common = sort;
    return values.stream().map(value -> scope.unit.conversions.widen(value, common)).toList();
  }

  /** The components that the arguments name. */
  public List<Accessor> components() {
    List<Accessor> components = new ArrayList<>();
    for (Syntax argument : syntax.arguments()) {
      Object name =
          argument instanceof Syntax.Name bare
              ? bare.name()
              : argument instanceof Syntax.Literal quoted ? quoted.value() : null;
      if (!(name instanceof String text)) {
        throw new ExpressionException(argument, "Expected the name of a component.");
      }
      components.add(unit().reads.accessor(argument, text));
    }
    return components;
  }

  public ExpressionException wrong(String message) {
    return new ExpressionException(syntax, message);
  }
}
