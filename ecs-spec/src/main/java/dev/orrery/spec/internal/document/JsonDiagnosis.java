package dev.orrery.spec.internal.document;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a JSON syntax error into a message that guesses the cause and suggests a fix. The parser's
 * own message is only used to choose among ours, so an unrecognised one gives a vaguer hint and
 * never leaks to the client.
 */
final class JsonDiagnosis {
  private static final String SEND_AS_YAML = "send it with Content-Type: application/yaml";
  private static final Pattern YAML_START =
      Pattern.compile("---|%YAML|-\\s|(?:\"[^\"\\n]*+\"|[\\p{L}_][^:\\n{\\[]*+):(?:\\s|\\z)");

  private final SourceText source;
  private final TreeBuilder tree;

  /**
   * Whether the parser is inside an array or object. The tree builder cannot tell, because for JSON
   * Lines it has an open list that is not in the text.
   */
  private final boolean inBrackets;

  JsonDiagnosis(SourceText source, TreeBuilder tree, boolean inBrackets) {
    this.source = source;
    this.tree = tree;
    this.inBrackets = inBrackets;
  }

  DocumentException explain(String report, int at) {
    int start = TextKind.skipBlanks(source.text(), 0);
    if (YAML_START.matcher(source.text()).region(start, source.text().length()).lookingAt()) {
      return tree.malformed(
          start, "this looks like YAML. Write it as JSON, or " + SEND_AS_YAML + ".");
    }
    if (report.startsWith("Unexpected end-of-input")) {
      return tree.malformed(source.text().length(), unfinished(report));
    }
    if (report.startsWith("Illegal unquoted character")) {
      return tree.malformed(
          at,
          Characters.isLineBreak(source.charAt(at))
              ? "a string runs past the end of its line. Close it with a straight \", or write the line break as \\n."
              : "a string holds the control character "
                  + Characters.code(source.charAt(at))
                  + ". Write it as an escape, such as \\t for a tab.");
    }
    if (report.startsWith("Unrecognized character escape") || report.contains("hex-digit")) {
      return tree.malformed(
          source.text().lastIndexOf('\\', at),
          "a backslash begins no valid escape. Write a backslash itself as \\\\.");
    }
    String complaint = Characters.complaint(source.charAt(at));
    return complaint == null ? unexpected(report, wordStart(at)) : tree.malformed(at, complaint);
  }

  DocumentException trailing(int at) {
    return tree.malformed(
        at,
        found(at)
            + " comes after the end of the value. Remove it, or put several values in a list: [a, b].");
  }

  private String unfinished(String report) {
    if (report.contains("comment")) {
      return "it ends inside a comment. Close the comment with */.";
    }
    if (report.contains("closing quote")
        || report.contains("property name")
        || report.contains("escape")) {
      return "it ends inside a string. Close the string with a straight \", and check that the whole body was sent.";
    }
    return inBrackets
        ? "it ends before "
            + opener()
            + " is closed. Add the "
            + closer()
            + ", and check that the whole body was sent."
        : "it ends in the middle of a value. Check that the whole body was sent.";
  }

  private DocumentException unexpected(String report, int at) {
    int c = source.charAt(at);
    if (c == '\'') {
      return tree.malformed(
          at,
          "JSON has no single quotes. Use double quotes (\"); if a shell changed them, send the body from a file.");
    }
    if (c == '\\') {
      return tree.malformed(
          at,
          "there is a backslash outside a string. Remove it; if it was meant for a shell, send the body from a file.");
    }
    if (report.startsWith("Unexpected close marker") && inBrackets && c != closer()) {
      return tree.malformed(
          at,
          found(at)
              + " does not close "
              + opener()
              + ". Use "
              + closer()
              + ", or add the bracket that is missing.");
    }
    if (report.contains("for a comment")) {
      return tree.malformed(
          source.text().lastIndexOf('/', at),
          "a single / begins no comment. Use // for a comment, or put the text in double quotes.");
    }
    if (report.contains("expecting a colon")) {
      return tree.malformed(
          at, "a colon is missing before " + found(at) + ". Write \"key\": value.");
    }
    if (report.contains("to start property name") && c != ',') {
      return tree.malformed(
          at,
          "a key in double quotes should be here, not "
              + found(at)
              + ". Write \"key\": value, with a point in any decimal number; if this is YAML, "
              + SEND_AS_YAML
              + ".");
    }
    String word = word(at);
    String misspelt = misspelt(word);
    if (misspelt != null) {
      return tree.malformed(at, SourceText.quote(word) + " is not JSON. " + misspelt);
    }
    if (report.contains("expecting comma")) {
      return tree.malformed(
          at,
          "a comma or "
              + closer()
              + " is missing before "
              + found(at)
              + ". Add it; a quote inside a string is written \\\".");
    }
    if (!inBrackets && at > TextKind.skipBlanks(source.text(), 0)) {
      return trailing(at);
    }
    if (c == ',' || c == '}' || c == ']') {
      return tree.malformed(
          at, "a value is missing before " + found(at) + ". Add one, or remove what is left over.");
    }
    return tree.malformed(
        at,
        found(at)
            + " is not a JSON value. Put text in double quotes, and check the spelling of true, false and null; if this is YAML, "
            + SEND_AS_YAML
            + ".");
  }

  private static @Nullable String misspelt(String word) {
    return switch (word) {
      case "True", "TRUE" -> "Write true.";
      case "False", "FALSE" -> "Write false.";
      case "None", "Null", "NULL", "nil", "undefined" -> "Write null.";
      case "NaN", "nan" -> "Write \"NaN\", in quotes.";
      case "Infinity", "+Infinity", "inf" -> "Write \"Infinity\", in quotes.";
      case "-Infinity", "-inf" -> "Write \"-Infinity\", in quotes.";
      default ->
          word.matches("[-+.\\d].*")
                  && !word.matches("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][-+]?\\d++)?")
              ? "Write a number like 7, -0.5 or 1e6, and anything else in double quotes."
              : null;
    };
  }

  private String opener() {
    return "the " + (char) source.charAt(tree.openedAt()) + " of " + source.place(tree.openedAt());
  }

  private char closer() {
    return source.charAt(tree.openedAt()) == '{' ? '}' : ']';
  }

  /**
   * Finds the start of a bad word or number. The parser may report any position inside it, or just
   * after it.
   */
  private int wordStart(int at) {
    int start = at;
    while (isWordPart(source.charAt(start - 1))) {
      start--;
    }
    String word = word(start);
    return start + word.length() > at || misspelt(word) != null ? start : at;
  }

  private String word(int start) {
    int end = start;
    while (isWordPart(source.charAt(end))) {
      end++;
    }
    return source.text().substring(start, end);
  }

  private String found(int at) {
    String word = word(at);
    if (!word.isEmpty()) {
      return SourceText.quote(word);
    }
    return at < source.text().length()
        ? SourceText.quote(Character.toString(source.text().codePointAt(at)))
        : "the end";
  }

  private static boolean isWordPart(int c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '+' || c == '-';
  }
}
