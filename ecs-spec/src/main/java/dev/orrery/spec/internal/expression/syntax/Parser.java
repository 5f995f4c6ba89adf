package dev.orrery.spec.internal.expression.syntax;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelSourceLocation;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parses an expression with the Common Expression Language (CEL) parser, and converts the result to
 * a {@link Syntax} tree. CEL's error messages are replaced with ones that suggest a fix.
 */
public final class Parser {
  private static final int MAX_LENGTH = ExpressionLimits.MAX_LENGTH;
  private static final int MAX_NESTING = ExpressionLimits.MAX_DEPTH;

  /**
   * CEL counts each operator of a flat chain as a level, so this is far above the nesting limit.
   */
  private static final int MAX_CHAIN = 300;

  private static final CelParser CEL =
      CelParserFactory.standardCelParserBuilder()
          .setOptions(
              CelOptions.current()
                  .enableReservedIds(false)
                  .retainRepeatedUnaryOperators(true)
                  .maxParseRecursionDepth(MAX_CHAIN)
                  .build())
          .build();

  private static final Pattern STRING =
      Pattern.compile("'(?:[^'\\\\\\n]++|\\\\.)*+'|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"");
  private static final Pattern COMMENT = Pattern.compile("[\\w)\\]] *+//(.*)");
  private static final Pattern TOKEN = Pattern.compile("[\\w.]+|&&|\\|\\||\\S");

  private static final Pattern BYTES = Pattern.compile("(?i)(?<![\\w'\"])(?:br?|rb)['\"]");
  private static final String NO_SUCH_LITERAL =
      "There are no unsigned or bytes literals. Write a plain number or string.";
  private static final String LAMBDA =
      "Name the element and then use it, as in filter(o, o.hp > 0).";
  private static final String INCREASE = "An expression changes nothing. Use the action increase.";

  /** Maps tokens from other languages to advice on what to write instead. */
  private static final Map<String, String> HABITS =
      Map.ofEntries(
          Map.entry("=", "Compare with ==."),
          Map.entry("&", "Write &&."),
          Map.entry("|", "Write ||."),
          Map.entry("and", "Write &&."),
          Map.entry("or", "Write ||."),
          Map.entry("=>", LAMBDA),
          Map.entry("->", LAMBDA),
          Map.entry("+=", INCREASE),
          Map.entry("-=", INCREASE),
          Map.entry("++", INCREASE),
          Map.entry("<>", "Write !=."),
          Map.entry("**", "Write pow(a, b)."),
          Map.entry("^", "Write pow(a, b)."),
          Map.entry("if", "Write condition ? a : b."),
          Map.entry("'", "A quote is not closed."),
          Map.entry("\"", "A quote is not closed."),
          Map.entry("‘", "Use straight quotes."),
          Map.entry("“", "Use straight quotes."));

  private final Map<Long, Integer> offsets;
  private int depth;

  private Parser(Map<Long, Integer> offsets) {
    this.offsets = offsets;
  }

  public static Syntax parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new ExpressionException(
          MAX_LENGTH + 1,
          "An expression may have " + MAX_LENGTH + " characters. Split it with let.");
    }
    String code = STRING.matcher(text).replaceAll(string -> "0".repeat(string.group().length()));
    int unclosed = checkBrackets(code);
    CelValidationResult result = parseWithCel(text);
    try {
      CelAbstractSyntaxTree tree = result.getAst();
      return new Parser(tree.getSource().getPositionsMap()).convert(tree.getExpr());
    } catch (CelValidationException e) {
      CelIssue issue = result.getErrors().get(0);
      throw explain(text, issue.getMessage(), offsetOf(text, issue.getSourceLocation()), unclosed);
    }
  }

  /**
   * Detects {@code //} that was meant as integer division. Returns the text of a comment that
   * follows a value and itself parses as an expression, or null if there is none.
   */
  public static @Nullable String divisorInComment(String text) {
    Matcher comment = COMMENT.matcher(STRING.matcher(text).replaceAll("0"));
    while (comment.find()) {
      String rest = comment.group(1).strip();
      try {
        parse(rest);
        return rest;
      } catch (ExpressionException prose) {
        // It is a real comment.
      }
    }
    return null;
  }

  /** How deep the brackets of a well-formed expression nest. */
  static int depthOf(String text) {
    String code = STRING.matcher(text).replaceAll("");
    int deepest = 0;
    for (int i = 0, open = 0; i < code.length(); i++) {
      open += "([{".indexOf(code.charAt(i)) >= 0 ? 1 : ")]}".indexOf(code.charAt(i)) >= 0 ? -1 : 0;
      deepest = Math.max(deepest, open);
    }
    return deepest;
  }

  /**
   * Runs the CEL parser. It needs protobuf only for bytes literals, and that is not a dependency,
   * so a missing class is reported as an unsupported literal.
   */
  private static CelValidationResult parseWithCel(String text) {
    try {
      return CEL.parse(text);
    } catch (NoClassDefFoundError noProtobuf) {
      Matcher bytes = BYTES.matcher(text);
      if (!bytes.find()) {
        throw noProtobuf;
      }
      throw new ExpressionException(text.codePointCount(0, bytes.start()) + 1, NO_SUCH_LITERAL);
    }
  }

  /** Returns the offset of the last bracket that is never closed, or -1. */
  private static int checkBrackets(String code) {
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < code.length(); i++) {
      if ("([{".indexOf(code.charAt(i)) >= 0) {
        open.push(i);
      } else if (")]}".indexOf(code.charAt(i)) >= 0) {
        open.poll();
      }
      if (open.size() > MAX_NESTING) {
        throw new ExpressionException(
            i + 1, "An expression may nest " + MAX_NESTING + " levels deep. Split it with let.");
      }
    }
    return open.isEmpty() ? -1 : open.element();
  }

  private static int offsetOf(String text, CelSourceLocation location) {
    int offset = 0;
    for (int line = 1; line < location.getLine(); line++) {
      offset = text.indexOf('\n', offset) + 1;
    }
    int rest = text.codePointCount(offset, text.length());
    return text.offsetByCodePoints(offset, Math.max(0, Math.min(location.getColumn(), rest)));
  }

  private static ExpressionException explain(
      String text, String message, int offset, int unclosed) {
    int column = text.codePointCount(0, offset) + 1;
    if (message.contains("recursion")) {
      return tooLongAChain();
    } else if (message.contains("literal")) {
      return new ExpressionException(
          column,
          "This number or string cannot be read. An int has 64 bits; a float needs a point.");
    }
    Matcher token = TOKEN.matcher(text);
    if (!token.find(offset)) {
      return unclosed >= 0
          ? new ExpressionException(
              unclosed + 1,
              "This bracket is never closed. In YAML, put an expression that has a comma in quotes.")
          : new ExpressionException(
              column,
              message.contains("':'")
                  ? "Expected : and a value, as in condition ? a : b."
                  : "Expected a value, but the expression ends.");
    }
    String before = text.substring(0, offset).strip();
    String hint =
        IntStream.of(offset - 1, offset)
            .filter(from -> from >= 0 && from + 2 <= text.length())
            .mapToObj(from -> text.substring(from, from + 2))
            .filter(pair -> !Character.isLetter(pair.charAt(0)))
            .map(HABITS::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(
                before.matches("(?s)(.*\\W)?not")
                    ? "Write ! for not."
                    : HABITS.get(before.matches("(?s)if\\b.*") ? "if" : token.group()));
    boolean afterValue = before.matches("(?s).*[\\w)\\]'\"]");
    boolean inIndex = token.group().equals(",") && before.matches("(?s).*\\w\\[[^\\[\\]()]*");
    String wanted =
        inIndex
            ? "A cell is named by one point, as in grass[vec2(x, y)]."
            : afterValue ? "Expected an operator, or the end." : "Expected a value.";
    return new ExpressionException(
        column,
        "Unexpected " + token.group() + " here. " + Objects.requireNonNullElse(hint, wanted));
  }

  private static ExpressionException tooLongAChain() {
    return new ExpressionException(
        1, "The expression chains too many operators. Split it with let.");
  }

  /**
   * Converts a CEL tree and limits its depth, because CEL's own limit does not count repeated unary
   * operators, as in {@code !!!a}.
   */
  private Syntax convert(CelExpr expr) {
    if (++depth > MAX_CHAIN) {
      throw tooLongAChain();
    }
    Syntax syntax = convertByKind(expr);
    depth--;
    return syntax;
  }

  private Syntax convertByKind(CelExpr expr) {
    int column = offsets.getOrDefault(expr.id(), 0) + 1;
    return switch (expr.getKind()) {
      case CONSTANT -> new Syntax.Literal(column, constant(column, expr.constant()));
      case IDENT -> new Syntax.Name(column, expr.ident().name());
      case SELECT ->
          new Syntax.Select(column + 1, convert(expr.select().operand()), expr.select().field());
      case LIST -> new Syntax.ListOf(column, convertAll(expr.list().elements()));
      case CALL -> {
        CelExpr.CelCall call = expr.call();
        // CEL reports a named call at its opening bracket, so move back to the start of the name.
        int name = Character.isLetter(call.function().charAt(0)) ? call.function().length() : 0;
        Syntax target = call.target().map(this::convert).orElse(null);
        yield new Syntax.Call(
            Math.max(1, column - name), target, call.function(), convertAll(call.args()));
      }
      default ->
          throw new ExpressionException(
              column,
              "There are no map literals. Write vec2(x, y), or set a struct field by field.");
    };
  }

  private List<Syntax> convertAll(List<CelExpr> expressions) {
    List<Syntax> converted = new ArrayList<>();
    for (CelExpr expr : expressions) {
      converted.add(convert(expr));
    }
    return converted;
  }

  private static @Nullable Object constant(int column, CelConstant constant) {
    return switch (constant.getKind()) {
      case NULL_VALUE -> null;
      case BOOLEAN_VALUE -> constant.booleanValue();
      case INT64_VALUE -> constant.int64Value();
      case DOUBLE_VALUE -> constant.doubleValue();
      case STRING_VALUE -> constant.stringValue();
      default -> throw new ExpressionException(column, NO_SUCH_LITERAL);
    };
  }
}
