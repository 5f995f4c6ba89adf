package dev.orrery.spec.internal.expression.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed expression. An operator is a call whose name has a _ for each operand, as in CEL. */
public sealed interface Syntax {
  /** Where it stands in its text, from 1. */
  int column();

  /** Null, a Boolean, a Long, a Double or a String. */
  record Literal(int column, @Nullable Object value) implements Syntax {}

  record Name(int column, String name) implements Syntax {}

  record Select(int column, Syntax operand, String field) implements Syntax {}

  record Call(int column, @Nullable Syntax target, String name, List<Syntax> arguments)
      implements Syntax {}

  record ListOf(int column, List<Syntax> elements) implements Syntax {}
}
