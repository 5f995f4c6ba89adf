package dev.orrery.spec.internal.document;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlVersionException;

/**
 * Turns a YAML syntax error into a message that guesses the cause and suggests a fix. The parser's
 * own message is only used to choose among ours, so an unrecognised one gives a vaguer hint and
 * never leaks to the client.
 */
final class YamlDiagnosis {
  private static final String QUOTE_IT = "Put the whole value in quotes.";

  /**
   * Matches a value that begins with "!". The parser reads it as a tag, and then fails on what
   * follows.
   */
  private static final Pattern NEGATION = Pattern.compile("(?:^ *+|[:,-] ++|\\[ *+)(!)(?!!)");

  private static final Pattern FIRST_KEY = Pattern.compile("[ -]*+[^\\s:]*+");

  private final SourceText source;
  private final TreeBuilder tree;

  YamlDiagnosis(SourceText source, TreeBuilder tree) {
    this.source = source;
    this.tree = tree;
  }

  static String beginsWith(int c) {
    return "a value begins with "
        + (char) c
        + ", which has a meaning of its own in YAML. "
        + QUOTE_IT;
  }

  /**
   * Converts a parser failure to an error for the author. The offset is that of the last event that
   * was read.
   */
  DocumentException explain(RuntimeException failure, int lastOffset) {
    if (failure instanceof MarkedYamlEngineException marked) {
      int at = marked.getProblemMark().map(this::offset).orElse(lastOffset);
      int from = marked.getContextMark().map(this::offset).orElse(at);
      String report = marked.getContext() + ": " + marked.getProblem();
      DocumentException stray = strayCharacter(report, at);
      return stray == null ? syntax(report, from, at, lastOffset) : stray;
    }
    if (failure instanceof ReaderException unreadable) {
      int c = unreadable.getCodePoint();
      return source.malformed(
          Math.max(0, source.text().indexOf(c)),
          "",
          "the character "
              + Characters.code(c)
              + " is not allowed. Remove it, or write it as an escape in double quotes; and check that the file is saved as UTF-8.");
    }
    if (failure instanceof YamlVersionException) {
      return tree.malformed(
          Math.max(0, source.text().indexOf("%YAML")),
          "it asks for an unknown version of YAML. Remove the %YAML line.");
    }
    return badEscape(Math.max(lastOffset, source.text().indexOf("\\U", lastOffset)));
  }

  /**
   * Looks for a stray character that caused the error, earlier on the line than where the parser
   * noticed it. Returns null if there is none.
   */
  private @Nullable DocumentException strayCharacter(String report, int at) {
    int lineStart = source.lineStart(at);
    String line = source.restOfLine(lineStart);
    if (report.contains("(TAB)")) {
      return tree.malformed(
          line.contains("\t") ? lineStart + line.indexOf('\t') : at,
          "there is a tab in the indentation. Indent with spaces.");
    }
    String before = line.substring(0, at - lineStart);
    // Within quotes such characters are harmless, so they are blamed only before the first quote.
    int unquoted = 0;
    while (unquoted < line.length()
        && unquoted <= before.length()
        && "\"'#".indexOf(line.charAt(unquoted)) < 0) {
      char c = line.charAt(unquoted);
      if (Characters.isInvisible(c)
          || (Characters.isCurlyQuote(c)
              && (unquoted == 0 || !Character.isLetter(line.charAt(unquoted - 1))))) {
        return tree.malformed(
            lineStart + unquoted, Objects.requireNonNull(Characters.complaint(c)));
      }
      unquoted++;
    }
    Matcher negation = NEGATION.matcher(line).region(0, unquoted);
    return negation.find() ? tree.malformed(lineStart + negation.start(1), beginsWith('!')) : null;
  }

  private DocumentException syntax(String report, int from, int at, int lastOffset) {
    if (report.contains("escape") && report.contains("quoted scalar")) {
      return badEscape(source.text().lastIndexOf('\\', at));
    }
    if (report.contains("quoted scalar")) {
      return tree.malformed(
          from,
          "this quote is never closed. Close it with a straight "
              + (char) source.charAt(from)
              + ".");
    }
    if (report.contains("could not find expected ':'")) {
      return tree.malformed(
          from,
          SourceText.quote(source.restOfLine(from))
              + " is not a key and a value. Write key: value, with a space after the colon; indent it further if it continues the line above.");
    }
    if (report.contains("mapping values are not allowed")) {
      return colon(at, lastOffset);
    }
    if (report.contains("directive")) {
      return tree.malformed(
          from,
          "a line that begins with % is a YAML directive, and this one cannot be used. Remove it, or put the value in quotes.");
    }
    if (report.contains("cannot start any token") || report.contains("are not allowed here")) {
      return tree.malformed(at, beginsWith(source.charAt(at)));
    }
    if (report.contains("block scalar") && source.lineStart(at) <= from) {
      return tree.malformed(from, beginsWith(source.charAt(from)));
    }
    if (report.contains("anchor") || report.contains("alias") || report.contains("tag")) {
      return tree.malformed(
          from,
          "this is read as an anchor, alias or tag, and is not a valid one. Name it with letters, digits, - and _; if it is text, put it in quotes.");
    }
    if (report.contains("flow")) {
      return inBrackets(at);
    }
    if (report.contains("<document start>")) {
      return tree.malformed(
          at,
          found(at)
              + " comes after the end of the document. Line it up with the lines above, or make several values the items of one list; send JSON Lines with Content-Type: application/x-ndjson.");
    }
    if (!source.text().substring(source.lineStart(at), at).isBlank()) {
      return tree.malformed(
          at,
          found(at)
              + " cannot stand here. If the value begins with a quote or a bracket and goes on after it, put the whole value in quotes.");
    }
    return tree.malformed(
        at,
        found(at)
            + " does not line up with the lines above. Indent the keys of one mapping, and the dashes of one list, by the same number of spaces.");
  }

  private DocumentException colon(int at, int lastOffset) {
    int lineStart = source.lineStart(at);
    if (lastOffset < lineStart
        && FIRST_KEY.matcher(source.text()).region(lineStart, at).matches()) {
      return tree.malformed(
          at,
          "this key is read as more of the value at "
              + source.place(lastOffset)
              + ". Check the indentation of both lines, and that each key has a colon and a space after it.");
    }
    return tree.malformed(
        at,
        "a value holds a colon and a space, which YAML takes for the end of a key. " + QUOTE_IT);
  }

  private DocumentException inBrackets(int at) {
    int openedAt = tree.openedAt();
    String opener = openedAt < 0 ? "a bracket" : "the bracket of " + source.place(openedAt);
    if (at == source.text().length()) {
      return tree.malformed(
          at,
          "it ends before "
              + opener
              + " is closed. Close it, and check that the whole body was sent.");
    }
    return tree.malformed(
        at,
        found(at)
            + " cannot stand here, inside "
            + opener
            + ". Add a missing comma or closing bracket; if a value holds a colon, a comma or brackets, put it in quotes.");
  }

  private DocumentException badEscape(int at) {
    return tree.malformed(
        at,
        "a backslash begins no valid escape. Write a backslash itself as \\\\, or use single quotes.");
  }

  private String found(int at) {
    return at == source.text().length() ? "the end" : SourceText.quote(source.restOfLine(at));
  }

  private int offset(Mark mark) {
    return source.text().offsetByCodePoints(0, mark.getIndex());
  }
}
