package dev.orrery.spec.internal.expression.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of an expression's abstract syntax tree. As in CEL, an operator is a call whose name has
 * an underscore for each operand, such as {@code _+_}.
 */
public sealed interface Syntax {
  /** Returns the node's column in the source text, counted from 1. */
  int column();

  /** A literal, whose value is null, a Boolean, a Long, a Double or a String. */
  record Literal(int column, @Nullable Object value) implements Syntax {}

  record Name(int column, String name) implements Syntax {}

  record Select(int column, Syntax operand, String field) implements Syntax {}

  record Call(int column, @Nullable Syntax target, String name, List<Syntax> arguments)
      implements Syntax {}

  record ListOf(int column, List<Syntax> elements) implements Syntax {}
}
