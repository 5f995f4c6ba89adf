package dev.orrery.spec.internal.document;

import java.util.regex.Pattern;

/**
 * The format that a text appears to have, judging by how it begins.
 *
 * <p>Much broken JSON is valid YAML with another meaning: {@code {"a": tru}} holds a string. So a
 * text that begins with a bracket is never tried both ways. Its first key or value decides, and
 * only an unquoted word there makes it YAML.
 */
enum TextKind {
  EMPTY,
  JSON,
  YAML,
  /** Begins with a double quote: a JSON string, or the first key of a YAML mapping. */
  EITHER;

  /** Matches JSON's literals, including truncated ones and their spellings in other languages. */
  private static final Pattern JSON_WORD =
      Pattern.compile(
          "(?i)(?:true?|fals|false|null?|nil|none|nan|infinity|undefined)\\s*+(?:[,\\]}#/\"]|\\z|(?<=\\s)(?:true|false|null|\\d))");

  static TextKind of(String text) {
    int start = skipBlanks(text, 0);
    if (start == text.length()) {
      return EMPTY;
    }
    if (text.startsWith("//", start) || text.startsWith("/*", start)) {
      return JSON;
    }
    // The Windows command prompt passes on the single quotes around an argument.
    if (text.startsWith("'{", start) || text.startsWith("'[{", start)) {
      return JSON;
    }
    char first = text.charAt(start);
    if (first == '{' || first == '[') {
      return ofBrackets(text, start);
    }
    if (Characters.isInvisible(first)) {
      return ofInvisibleStart(text, start);
    }
    return first == '"' ? EITHER : YAML;
  }

  private static TextKind ofBrackets(String text, int start) {
    int at = start;
    boolean atKey = false;
    while (at < text.length() && "{}[],".indexOf(text.charAt(at)) >= 0) {
      atKey = text.charAt(at) == '{';
      at = skipBlanks(text, at + 1);
    }
    if (at == text.length()) {
      return JSON;
    }
    int first = text.codePointAt(at);
    boolean bare = Character.isLetter(first) || "_$&*!<~".indexOf(first) >= 0;
    if (atKey) {
      return bare || Character.isDigit(first) ? YAML : JSON;
    }
    return bare && !JSON_WORD.matcher(text).region(at, text.length()).lookingAt() ? YAML : JSON;
  }

  private static TextKind ofInvisibleStart(String text, int start) {
    int at = start;
    while (at < text.length() && Characters.isInvisible(text.charAt(at))) {
      at = skipBlanks(text, at + 1);
    }
    return text.startsWith("{", at) || text.startsWith("[", at) ? JSON : YAML;
  }

  /** Skips white space and the comments that both formats share. */
  static int skipBlanks(String text, int from) {
    boolean inComment = false;
    for (int at = from; at < text.length(); at++) {
      char c = text.charAt(at);
      inComment = c == '#' || (inComment && !Characters.isLineBreak(c));
      if (!inComment && !Characters.isSpace(c)) {
        return at;
      }
    }
    return text.length();
  }
}
