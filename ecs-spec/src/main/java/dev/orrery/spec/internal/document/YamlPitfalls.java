package dev.orrery.spec.internal.document;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rejects YAML that is valid but almost certainly does not mean what its author intended, such as
 * an unquoted {@code #ff0000} that is read as a comment.
 */
final class YamlPitfalls {
  private static final Pattern COLOUR =
      Pattern.compile(" ++(#(?:\\p{XDigit}{8}|\\p{XDigit}{6}|\\p{XDigit}{3})) *+(?:[\\r\\n]|\\z)");
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_.-]*+");
  private static final Pattern JSON_KEY = Pattern.compile(" \"[^\"]*+\":");

  private final SourceText source;
  private final TreeBuilder tree;

  YamlPitfalls(SourceText source, TreeBuilder tree) {
    this.source = source;
    this.tree = tree;
  }

  /** Checks a key or value that has no quotes and is not empty. */
  void checkPlain(String text, int offset, boolean inBrackets) {
    char first = text.charAt(0);
    if (Characters.isCurlyQuote(first) && Characters.isCurlyQuote(text.charAt(text.length() - 1))) {
      throw tree.malformed(
          offset,
          SourceText.quote(text)
              + " is in curly quotes. Replace them with straight ones (\"), or put straight ones around them to keep them.");
    }
    for (int i = 0; i < text.length(); i++) {
      // An invisible character between words is ordinary typography. Reject it only where YAML
      // expects a real space.
      if (Characters.isInvisible(text.charAt(i))
          && (i == 0
              || i == text.length() - 1
              || text.charAt(i - 1) == ':'
              || (i == 1 && first == '-'))) {
        throw tree.malformed(
            source.text().indexOf(text.charAt(i), offset + i),
            Objects.requireNonNull(Characters.complaint(text.charAt(i))));
      }
    }
    if (inBrackets && (text.startsWith("// ") || text.contains(" // ") || text.contains(" /* "))) {
      throw tree.malformed(
          offset,
          SourceText.quote(text)
              + " seems to hold a comment. Begin a YAML comment with #, or put the text in quotes.");
    }
    if (inBrackets && text.contains("\":") && JSON_KEY.matcher(text).find()) {
      throw tree.malformed(
          offset,
          SourceText.quote(text)
              + " seems to run into the next key. Add the missing comma, or put the text in quotes.");
    }
  }

  /** Checks a key, unquoted and between braces, that has no colon after it. */
  void checkLoneKey(String key, int offset) {
    if (key.contains(":")) {
      throw tree.malformed(
          offset,
          SourceText.quote(key)
              + " is read as one word. Put a space after the colon; for JSON, put the key in double quotes.");
    }
    if (!NAME.matcher(key).matches()) {
      throw tree.malformed(
          offset,
          SourceText.quote(key)
              + " is read as a key without a value, because a comma ends a value between { and }. If it belongs to the value before it, put that value in quotes; write decimals with a point.");
    }
  }

  /** Checks what follows a value that was left out. */
  void checkEmptyValue(int offset) {
    Matcher colour = COLOUR.matcher(source.text()).region(offset, source.text().length());
    if (colour.lookingAt()) {
      throw tree.malformed(
          colour.start(1),
          SourceText.quote(colour.group(1))
              + " is read as a comment, which leaves no value. Put it in quotes, or write null before it.");
    }
  }
}
