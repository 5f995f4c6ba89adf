package dev.orrery.spec.internal.expression.syntax;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A parsed expression, with its source text and its position in a document. It is not yet
 * type-checked, so it does not depend on any world.
 */
public final class Expression {
  private static final int SHOWN = 60;
  private static final String QUOTES =
      " If this is an expression, put it in quotes: YAML took it for its own.";

  /**
   * Caches syntax trees, because rules are recompiled whenever a type changes and clients repeat
   * their queries.
   */
  private static final Cache<String, Syntax> PARSED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(1 << 18)
          .<String, Syntax>weigher((text, syntax) -> text.length())
          .build();

  public final Syntax syntax;
  private final Node node;
  private final String text;

  private Expression(Node node) {
    this.node = node;
    Object value = node.value();
    this.text = String.valueOf(value);
    if (value instanceof String) {
      syntax = explaining(() -> PARSED.get(text, Parser::parse));
    } else if (value == null
        || value instanceof Boolean
        || value instanceof Long
        || value instanceof Double) {
      syntax = new Syntax.Literal(1, value);
    } else {
      String advice = value instanceof Number ? "" : QUOTES;
      throw node.refuse(
          node.expected("an expression").getMessage()
              + advice
              + (value instanceof List
                  ? " A vector is \"vec2(x, y)\", and conditions are joined with &&."
                  : ""));
    }
  }

  /** Parses the expression at this node. A YAML number, boolean or null becomes that literal. */
  public static Expression parse(Node node) {
    return new Expression(node);
  }

  /**
   * Parses an expression that will be assigned to this type. If a string is expected and parsing
   * fails, the error suggests adding quotes.
   */
  public static Expression parseFor(Type type, Node node) {
    try {
      return parse(node);
    } catch (WorldException refusal) {
      if (type.getKind() == Type.Kind.STRING
          && node.value() instanceof String text
          && text.length() <= SHOWN
          && !text.contains("'")) {
        throw node.refuse(refusal.getMessage() + ExpressionException.quoteAdvice(text));
      }
      throw refusal;
    }
  }

  /** Parses the expression at this node, or returns null if the node is absent. */
  public static @Nullable Expression parseIfPresent(Node node) {
    return node.isPresent() ? parse(node) : null;
  }

  /**
   * Parses the key of a mapping as a path, such as {@code target.health}. Errors are reported at
   * the key's value.
   */
  public static Expression ofKey(Node member, String key) {
    // YAML splits a ? b : c at its colon.
    if (key.contains("?") && !key.contains(":")) {
      throw member.refuse("'" + key + "' is no path." + QUOTES);
    }
    return parse(member.withValue(key));
  }

  /** Whether it is the literal null. */
  public boolean isNull() {
    return syntax instanceof Syntax.Literal literal && literal.value() == null;
  }

  /** Returns the document node that holds the expression. */
  public Node node() {
    return node;
  }

  /**
   * Runs the work, and converts any {@link ExpressionException} to an error that shows the position
   * in the document, the column and the surrounding text.
   */
  public <T extends @Nullable Object> T explaining(Supplier<T> work) {
    try {
      return work.get();
    } catch (ExpressionException mistake) {
      int[] points = text.codePoints().toArray();
      int from = Math.max(0, Math.min(mistake.column - SHOWN / 2, points.length - SHOWN));
      int count = Math.min(SHOWN, points.length - from);
      String shown =
          (from > 0 ? "..." : "")
              + new String(points, from, count)
              + (from + count < points.length ? "..." : "");
      throw node.refuse(
          "At column %d of `%s`: %s".formatted(mistake.column, shown, mistake.getMessage()));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Expression expression && text.equals(expression.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
