package dev.orrery.ecs.internal.values;

import dev.orrery.ecs.WorldException;
import java.util.Collection;
import java.util.Iterator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules for names and keys, and how they are shown in errors. */
public final class Names {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,63}");
  private static final Pattern KEY = Pattern.compile("[A-Za-z0-9_:][A-Za-z0-9_.:@~-]{0,127}");
  private static final int MAX_QUOTED = 130;
  private static final int MAX_LISTED = 16;
  private static final int MAX_COMPARED = 10_000;

  private Names() {}

  /** The form in which names are compared. Only ASCII folds, so the Kelvin sign is no "k". */
  public static String fold(String name) {
    char[] folded = null;
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c >= 'A' && c <= 'Z') {
        if (folded == null) {
          folded = name.toCharArray();
        }
        folded[i] = (char) (c + ('a' - 'A'));
      }
    }
    return folded == null ? name : new String(folded);
  }

  /** The name that a class stands for: its own, with a small first letter. */
  public static String of(Class<?> type) {
    String simple = type.getSimpleName();
    return simple.isEmpty()
        ? simple
        : Character.toLowerCase(simple.charAt(0)) + simple.substring(1);
  }

  public static void checkName(String what, String name) {
    if (!NAME.matcher(name).matches()) {
      throw WorldException.invalid(
          "Cannot name a %s %s: use up to 64 ASCII letters, digits and _, and no digit first."
              .formatted(what, quote(name)));
    }
  }

  public static void checkKey(String key) {
    if (!KEY.matcher(key).matches()
        || (key.charAt(0) <= '9' && Coercion.NUMBER.matcher(key).matches())) {
      throw WorldException.invalid(
          "Cannot use the key "
              + quote(key)
              + ": use up to 128 ASCII letters, digits and _ : . - @ ~, with none of the last four first. A key cannot be a number.");
    }
  }

  public static String quote(String text) {
    if (text.length() <= MAX_QUOTED) {
      return "'" + text + "'";
    }
    return "'" + text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED / 2)) + "...'";
  }

  /** A sentence, with a space before it, that points to what was probably meant; or nothing. */
  public static String suggest(String name, Collection<String> known) {
    String nearest = nearest(name, known);
    if (nearest != null) {
      return " Did you mean " + quote(nearest) + "?";
    }
    boolean few = !known.isEmpty() && known.size() <= MAX_LISTED;
    return few ? " Known: " + String.join(", ", known) + "." : "";
  }

  public static @Nullable String nearest(String name, Collection<String> known) {
    String wanted = fold(name);
    String nearest = null;
    int least = Math.max(1, (name.length() + 1) / 3) + 1;
    if (name.length() <= MAX_QUOTED) {
      Iterator<String> candidates = known.iterator();
      for (int i = 0; i < MAX_COMPARED && candidates.hasNext(); i++) {
        String candidate = candidates.next();
        int distance = distance(wanted, fold(candidate));
        if (distance < least) {
          least = distance;
          nearest = candidate;
        }
      }
    }
    return nearest;
  }

  /** Edit distance in which swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[] older = new int[b.length() + 1];
    int[] previous = IntStream.rangeClosed(0, b.length()).toArray();
    int[] current = new int[b.length() + 1];
    for (int i = 1; i <= a.length(); i++) {
      current[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replace = previous[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        current[j] = Math.min(replace, Math.min(previous[j], current[j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          current[j] = Math.min(current[j], older[j - 2] + 1);
        }
      }
      int[] spare = older;
      older = previous;
      previous = current;
      current = spare;
    }
    return previous[b.length()];
  }
}
