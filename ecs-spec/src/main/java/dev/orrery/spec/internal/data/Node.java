package dev.orrery.spec.internal.data;

import dev.orrery.ecs.WorldException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value in a document, and the way to it. Every refusal made here carries that way as its path.
 */
public final class Node {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");
  private static final Pattern FILE = Pattern.compile("\\S+\\.(ya?ml|jsonl?)");
  private static final int MAX_SHOWN = 60;

  private final @Nullable Object value;
  private final @Nullable Node parent;
  private final Object step;

  private Node(@Nullable Object value, @Nullable Node parent, Object step) {
    this.value = value;
    this.parent = parent;
    this.step = step;
  }

  /** The root of a tree of maps, lists and scalars. */
  public static Node root(@Nullable Object tree) {
    return new Node(tree, null, "");
  }

  /** The tree from here down. */
  public @Nullable Object value() {
    return value;
  }

  /** This place with another value. */
  public Node withValue(@Nullable Object other) {
    return new Node(other, parent, step);
  }

  /** Whether there is a value here other than null. */
  public boolean isPresent() {
    return value != null;
  }

  /** The member of a mapping, which is absent if the mapping is, or lacks it. */
  public Node get(String key) {
    return new Node(map().get(key), this, key);
  }

  /** A mapping; nothing counts as an empty one. */
  @SuppressWarnings("unchecked") // Documents have string keys.
  public Map<String, @Nullable Object> map() {
    if (value != null && !(value instanceof Map)) {
      boolean cramped = value instanceof String text && text.contains(":");
      boolean file = parent == null && value instanceof String text && FILE.matcher(text).matches();
      throw expected(
          file
              ? "a mapping (to send a file, write --data-binary @file)"
              : cramped ? "a mapping (in YAML, a space follows each colon)" : "a mapping");
    }
    return value == null ? Map.of() : (Map<String, @Nullable Object>) value;
  }

  /**
   * The members of a mapping by name, so that the order in which they were written has no effect.
   */
  public SortedMap<String, Node> members() {
    SortedMap<String, Node> members = new TreeMap<>();
    map().keySet().forEach(key -> members.put(key, get(key)));
    return members;
  }

  /** Like {@link #members}, for the bare values. */
  public SortedMap<String, @Nullable Object> sortedMap() {
    return new TreeMap<>(map());
  }

  /** Refuses a mapping that has any other key. */
  public Node allowing(String what, List<String> keys) {
    return allowing(what, keys, "");
  }

  /** Refuses a mapping that has any other key, and adds this advice. */
  public Node allowing(String what, List<String> keys, String advice) {
    for (String key : map().keySet()) {
      if (!keys.contains(key)) {
        WorldException unknown =
            WorldException.unknown(WorldException.Kind.INVALID, "key of " + what, key, keys);
        throw get(key).refuse(unknown.getMessage() + advice);
      }
    }
    return this;
  }

  /** The elements of a list; nothing counts as an empty one. */
  public List<Node> elements() {
    if (value != null && !(value instanceof List)) {
      throw expected("a list");
    }
    List<Node> elements = new ArrayList<>();
    if (value instanceof List<?> list) {
      list.forEach(element -> elements.add(new Node(element, this, elements.size())));
    }
    return elements;
  }

  /** The elements of a list, or this alone if it is a single value. */
  public List<Node> oneOrMany() {
    return value == null || value instanceof List ? elements() : List.of(this);
  }

  /** Whether it is text that is no number, where a number or an expression may stand. */
  public boolean isExpression() {
    return value instanceof String && decimal() == null;
  }

  /** A string. */
  public String text() {
    if (value instanceof String text) {
      return text;
    }
    throw expected(
        value instanceof Number || value instanceof Boolean ? "text, in quotes" : "text");
  }

  /** A string, or null. */
  public @Nullable String textOrNull() {
    return value == null ? null : text();
  }

  /** The name of a world or a definition. */
  public String name() {
    String name = value instanceof Long number ? number.toString() : text();
    return at(() -> checkName(name));
  }

  /** Refuses what cannot be the name of a world or a definition. */
  public static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw WorldException.invalid(
          "Cannot use %s as a name: use up to 64 ASCII letters, digits, _ and -, with a letter or digit first."
              .formatted(describe(name)));
    }
    return name;
  }

  /** A boolean, which may be typed as a string. */
  public boolean bool(boolean fallback) {
    if (value == null || value instanceof Boolean) {
      return value == null ? fallback : (Boolean) value;
    }
    if (value instanceof String text
        && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
      return Boolean.parseBoolean(text);
    }
    throw expected("true or false");
  }

  /** A number above 0 and up to {@code max}, which may be typed as a string. */
  public double positive(double fallback, double max) {
    BigDecimal number = decimal();
    if (value != null
        && (number == null || !(number.doubleValue() > 0) || number.doubleValue() > max)) {
      throw expected(
          "a number above 0" + (max < Double.MAX_VALUE ? " and up to " + (long) max : ""));
    }
    return number == null ? fallback : number.doubleValue();
  }

  /** A whole number within bounds, which may be typed as a string. */
  public long whole(long fallback, long min, long max) {
    BigDecimal number = decimal();
    if (value == null) {
      return fallback;
    }
    if (number == null
        || number.compareTo(BigDecimal.valueOf(min)) < 0
        || number.compareTo(BigDecimal.valueOf(max)) > 0
        || number.stripTrailingZeros().scale() > 0) {
      throw expected("a whole number from " + min + " to " + max);
    }
    return number.longValue();
  }

  private @Nullable BigDecimal decimal() {
    String text =
        value instanceof Number || value instanceof String ? value.toString().strip() : "";
    try {
      return text.length() > MAX_SHOWN ? null : new BigDecimal(text);
    } catch (NumberFormatException notANumber) {
      return null;
    }
  }

  /** Does work with this value, and places any refusal here. */
  public <T extends @Nullable Object> T at(Supplier<T> work) {
    try {
      return work.get();
    } catch (WorldException refusal) {
      // Only what a URL names can be "not found": a name in a document is simply wrong.
      throw refusal.getKind() == WorldException.Kind.NOT_FOUND
          ? WorldException.invalid(refusal.getMessage()).within(refusal.getPath()).within(path())
          : refusal.within(path());
    }
  }

  /** Like {@link #at}, for work without a result. */
  public void perform(Runnable work) {
    this.<@Nullable Void>at(
        () -> {
          work.run();
          return null;
        });
  }

  /** Like {@link #perform}, for work that gives this value a name with which its paths begin. */
  public void performNamed(Runnable work) {
    perform(
        () -> {
          try {
            work.run();
          } catch (WorldException e) {
            List<String> inner = e.getPath().stream().skip(1).toList();
            throw new WorldException(e.getKind(), e.getMessage()).within(inner);
          }
        });
  }

  /** The refusal of this value as wrong. */
  public WorldException refuse(String message) {
    return WorldException.invalid(message).within(path());
  }

  /** The refusal of this value as not what belongs here. */
  public WorldException expected(String what) {
    String place = step instanceof String key && parent != null ? " for " + key : "";
    return refuse("Expected " + what + place + ", but got " + describe(value) + ".");
  }

  /** The keys and indexes that lead here. */
  public List<String> path() {
    Deque<String> steps = new ArrayDeque<>();
    for (Node node = this; node.parent != null; node = node.parent) {
      steps.addFirst(node.step.toString());
    }
    return List.copyOf(steps);
  }

  /** A value as an error shows it. */
  public static String describe(@Nullable Object value) {
    if (value instanceof String text) {
      boolean cut = text.codePointCount(0, text.length()) > MAX_SHOWN;
      return "'"
          + (cut ? text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN)) + "..." : text)
          + "'";
    }
    if (value instanceof List || value instanceof Map) {
      return value instanceof List ? "a list" : "a mapping";
    }
    return value == null ? "nothing" : value.toString();
  }
}
