package dev.orrery.spec.internal.expression.syntax;

import dev.orrery.ecs.WorldException;
import java.util.Collection;

/** What is wrong at one column of an expression. {@link Expression} adds the text and the place. */
public final class ExpressionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int column;

  public ExpressionException(int column, String message) {
    super(message, null, false, false);
    this.column = column;
  }

  public ExpressionException(Syntax at, String message) {
    this(at.column(), message);
  }

  public ExpressionException advising(String advice) {
    return new ExpressionException(column, getMessage() + advice);
  }

  public static ExpressionException unknown(
      Syntax at, String what, String name, Collection<String> known) {

    return new ExpressionException(
        at, WorldException.unknown(WorldException.Kind.INVALID, what, name, known).getMessage());
  }

  /** How to write a word that was probably meant as text. */
  public static String quoteAdvice(String text) {
    return " For the text, write '%s' in quotes; as a whole YAML value, \"'%s'\"."
        .formatted(text, text);
  }
}
