package dev.orrery.spec.internal.document;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text being parsed, and the factory for errors in it. Parsers track only offsets. Lines and
 * columns are computed here when an error occurs, in the same way for every format.
 *
 * @param noun what error messages call the text, such as "JSON"
 */
record SourceText(String noun, String text) {
  private static final int MAX_QUOTED_CHARS = 40;

  /**
   * Words that are cut from quoted input, so that an error never looks like a leak of the server's
   * internals.
   */
  private static final Pattern INTERNALS = Pattern.compile("java\\.|Exception|jackson");

  /**
   * Creates a syntax error. The problem should be a lower-case clause, followed by a sentence that
   * says how to fix it.
   */
  DocumentException malformed(int offset, String pointer, String problem) {
    return error(offset, pointer, problem, false);
  }

  DocumentException pastLimit(int offset, String pointer, String problem) {
    return error(offset, pointer, problem, true);
  }

  DocumentException empty() {
    return malformed(0, "", "it is empty, or holds only comments. Send a JSON or YAML value.");
  }

  private DocumentException error(int offset, String pointer, String problem, boolean pastLimit) {
    String message = "Cannot read the " + noun + " at " + place(offset) + ": " + problem;
    return new DocumentException(message, pastLimit, line(offset), column(offset), pointer);
  }

  String place(int offset) {
    return "line " + line(offset) + ", column " + column(offset);
  }

  /** The character at an offset, or -1 outside the text. */
  int charAt(int offset) {
    return offset >= 0 && offset < text.length() ? text.charAt(offset) : -1;
  }

  int lineStart(int offset) {
    int at = offset;
    while (at > 0 && !Characters.isLineBreak(charAt(at - 1))) {
      at--;
    }
    return at;
  }

  String restOfLine(int offset) {
    int end = offset;
    while (end < text.length() && !Characters.isLineBreak(charAt(end))) {
      end++;
    }
    return text.substring(offset, end);
  }

  private int line(int offset) {
    int line = 1;
    for (int at = 0; at < offset; at++) {
      if (charAt(at) == '\n' || (charAt(at) == '\r' && charAt(at + 1) != '\n')) {
        line++;
      }
    }
    return line;
  }

  private int column(int offset) {
    return text.codePointCount(lineStart(offset), offset) + 1;
  }

  /**
   * Quotes part of the input for an error message, truncated and made safe for one line of a log.
   */
  static String quote(String words) {
    String head = words.substring(0, Math.min(words.length(), MAX_QUOTED_CHARS));
    Matcher internals = INTERNALS.matcher(head);
    if (internals.find()) {
      head = head.substring(0, internals.start());
    }
    StringBuilder quoted = new StringBuilder("`");
    head.codePoints()
        .filter(c -> Character.getType(c) != Character.SURROGATE)
        .forEach(c -> quoted.appendCodePoint(Character.isISOControl(c) ? ' ' : c));
    return quoted.append(head.length() < words.length() ? "…`" : "`").toString();
  }
}
