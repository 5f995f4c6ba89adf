package dev.orrery.spec.internal.document;

import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/**
 * Resolves the types of scalars by the YAML 1.2 core schema, in which {@code no} and {@code 12:30}
 * are strings.
 */
final class YamlScalars {
  static final String STANDARD_TAG = "tag:yaml.org,2002:";

  private static final Pattern FRACTIONAL =
      Pattern.compile("[-+]?(?:\\.\\d++|\\d++(?:\\.\\d*+)?)(?:[eE][-+]?\\d++)?");
  private static final Pattern OCTAL = Pattern.compile("0o[0-7]++");
  private static final Pattern HEXADECIMAL = Pattern.compile("0x\\p{XDigit}++");

  private YamlScalars() {}

  static @Nullable Object resolve(ScalarEvent scalar, TreeBuilder tree) {
    String text = scalar.getValue();
    if (scalar.getTag().isPresent()) {
      return tagged(scalar.getTag().get(), text, tree);
    }
    return scalar.isPlain() ? plain(text, tree) : tree.checked(text);
  }

  // The bare tag "!" is standard too, but reading `! done` as "done" would lose a negation.
  static DocumentException unknownTag(String tag, TreeBuilder tree) {
    if (tag.startsWith(STANDARD_TAG)) {
      return tree.malformed(
          "the tag "
              + SourceText.quote("!!" + tag.substring(STANDARD_TAG.length()))
              + " cannot be used here. Remove it or use one of !!str, !!int, !!float, !!bool, !!null, !!seq and !!map that fits; if this is an expression, put it in quotes.");
    }
    return tree.malformed(YamlDiagnosis.beginsWith('!'));
  }

  private static @Nullable Object tagged(String tag, String text, TreeBuilder tree) {
    String type = tag.startsWith(STANDARD_TAG) ? tag.substring(STANDARD_TAG.length()) : "";
    if (type.equals("str")) {
      return tree.checked(text);
    }
    Object value =
        type.equals("float") && FRACTIONAL.matcher(text).matches()
            ? NumberTypes.fractional(text, tree)
            : plain(text, tree);
    boolean fits =
        switch (type) {
          case "null" -> value == null;
          case "bool" -> value instanceof Boolean;
          case "int" -> value instanceof BigInteger || value instanceof Long;
          case "float" -> value instanceof Number;
          default -> throw unknownTag(tag, tree);
        };
    if (!fits) {
      throw tree.malformed(
          SourceText.quote(text)
              + " does not fit its tag !!"
              + type
              + ". Correct the value, or remove the tag.");
    }
    return value;
  }

  private static @Nullable Object plain(String text, TreeBuilder tree) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> null;
      case "true", "True", "TRUE" -> true;
      case "false", "False", "FALSE" -> false;
      case ".nan", ".NaN", ".NAN" -> Double.NaN;
      case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" -> Double.POSITIVE_INFINITY;
      case "-.inf", "-.Inf", "-.INF" -> Double.NEGATIVE_INFINITY;
      default -> numberOrText(text, tree);
    };
  }

  private static Object numberOrText(String text, TreeBuilder tree) {
    char first = text.charAt(0);
    if (isDigit(first) || first == '-' || first == '+' || first == '.') {
      if (isWhole(text)) {
        return NumberTypes.whole(text, 10, tree);
      }
      if (FRACTIONAL.matcher(text).matches()) {
        return NumberTypes.fractional(text, tree);
      }
      if (HEXADECIMAL.matcher(text).matches()) {
        return NumberTypes.whole(text.substring(2), 16, tree);
      }
      if (OCTAL.matcher(text).matches()) {
        return NumberTypes.whole(text.substring(2), 8, tree);
      }
    }
    return tree.checked(text);
  }

  private static boolean isWhole(String text) {
    int start = text.charAt(0) == '-' || text.charAt(0) == '+' ? 1 : 0;
    int end = start;
    while (end < text.length() && isDigit(text.charAt(end))) {
      end++;
    }
    return end > start && end == text.length();
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
