package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.WorldException;
import java.util.Collection;

/** What is wrong at one column of an expression. {@link Expression} adds the text and the place. */
final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int column;

  Mistake(int column, String message) {
    super(message, null, false, false);
    this.column = column;
  }

  Mistake(Syntax at, String message) {
    this(at.column(), message);
  }

  Mistake advising(String advice) {
    return new Mistake(column, getMessage() + advice);
  }

  static Mistake unknown(Syntax at, String what, String name, Collection<String> known) {

    return new Mistake(
        at, WorldException.unknown(WorldException.Kind.INVALID, what, name, known).getMessage());
  }
}
