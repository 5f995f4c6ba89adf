package dev.orrery.spec.internal.expression.syntax;

import dev.orrery.ecs.WorldException;

/**
 * One world's limits on the length and nesting depth of expressions. It also records the greatest
 * length and depth accepted so far.
 */
public final class ExpressionLimits {
  /** The most characters that the parser takes. */
  public static final int MAX_LENGTH = 8192;

  /** The most levels of brackets that the parser takes. */
  public static final int MAX_DEPTH = 64;

  private int maxLength = MAX_LENGTH;
  private int maxDepth = MAX_DEPTH;
  private int methodBytes = 1500;
  private int longest;
  private int deepest;

  public ExpressionLimits() {}

  /** Lowers the limits below the parser's. */
  public void lowerTo(int length, int depth) {
    maxLength = length;
    maxDepth = depth;
  }

  /**
   * Sets the bytecode size above which a subexpression gets its own method. Tests lower it, so that
   * short expressions are split too.
   */
  public void splitMethodsAt(int bytes) {
    methodBytes = bytes;
  }

  public int methodBytes() {
    return methodBytes;
  }

  /** Returns the length in characters of the longest expression so far. */
  public int longest() {
    return longest;
  }

  /** Returns the bracket depth of the most deeply nested expression so far. */
  public int deepest() {
    return deepest;
  }

  public void admit(Expression expression) {
    String text = expression.toString();
    int depth = Parser.depthOf(text);
    if (text.length() > maxLength || depth > maxDepth) {
      throw new WorldException(
              WorldException.Kind.LIMIT,
              "An expression may have %d characters, and nest %d levels deep. Split it with let."
                  .formatted(maxLength, maxDepth))
          .within(expression.node().path());
    }
    longest = Math.max(longest, text.length());
    deepest = Math.max(deepest, depth);
  }
}
