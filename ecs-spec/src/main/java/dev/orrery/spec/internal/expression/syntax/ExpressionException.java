package dev.orrery.spec.internal.expression.syntax;

import dev.orrery.ecs.WorldException;
import java.util.Collection;

/**
 * A syntax or type error at one column of an expression. {@link Expression#explaining} adds the
 * source text and the position in the document.
 */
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

  /** Returns advice on quoting a word that was probably meant as a string. */
  public static String quoteAdvice(String text) {
    return " For the text, write '%s' in quotes; as a whole YAML value, \"'%s'\"."
        .formatted(text, text);
  }
}
