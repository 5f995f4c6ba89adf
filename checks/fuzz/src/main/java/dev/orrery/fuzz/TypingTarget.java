package dev.orrery.fuzz;

/** As {@link ExpressionTarget}, for expressions that always get past the parser. */
public final class TypingTarget {
  private TypingTarget() {}

  /** Tries one input. */
  public static void fuzzerTestOneInput(byte[] bytes) {
    ExpressionTarget.check(Grammar.expression(new Choices(bytes)));
  }
}
