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
 * A value in a parsed document, together with its path from the root.
 *
 * <p>The accessors validate the value's type. Every exception that they throw carries the path, so
 * an error can point to its place in the document. A missing value is a node that holds null.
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

  /** Returns the raw value: a map, a list, a scalar or null. */
  public @Nullable Object value() {
    return value;
  }

  /** Returns a node with the same path and another value. */
  public Node withValue(@Nullable Object other) {
    return new Node(other, parent, step);
  }

  /** Whether there is a value here other than null. */
  public boolean isPresent() {
    return value != null;
  }

  /**
   * Returns a member of this mapping. The result is not present if this node is not, or lacks the
   * key.
   */
  public Node get(String key) {
    return new Node(map().get(key), this, key);
  }

  /**
   * Returns the value as a map, and throws if it is something else. A missing value counts as an
   * empty map.
   */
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
   * Returns the members of a mapping sorted by name, so that the order in which they were written
   * has no effect.
   */
  public SortedMap<String, Node> members() {
    SortedMap<String, Node> members = new TreeMap<>();
    map().keySet().forEach(key -> members.put(key, get(key)));
    return members;
  }

  /** Like {@link #members}, but returns raw values instead of nodes. */
  public SortedMap<String, @Nullable Object> sortedMap() {
    return new TreeMap<>(map());
  }

  /** Throws if this mapping has a key that is not in the list, and otherwise returns this node. */
  public Node allowing(String what, List<String> keys) {
    return allowing(what, keys, "");
  }

  /**
   * Throws if this mapping has a key that is not in the list, with the advice appended to the
   * message.
   */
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

  /** Returns the elements of a list. A missing value counts as an empty list. */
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

  /**
   * Whether the value is a string that is not a number, for places that accept a number or an
   * expression.
   */
  public boolean isExpression() {
    return value instanceof String && decimal() == null;
  }

  /** Returns the value as a string, and throws if it is anything else. */
  public String text() {
    if (value instanceof String text) {
      return text;
    }
    throw expected(
        value instanceof Number || value instanceof Boolean ? "text, in quotes" : "text");
  }

  /** Returns the value as a string, or null if it is missing. */
  public @Nullable String textOrNull() {
    return value == null ? null : text();
  }

  /** Returns the value as a valid name for a world or a definition. */
  public String name() {
    String name = value instanceof Long number ? number.toString() : text();
    return at(() -> checkName(name));
  }

  /** Returns the name, and throws if it is not valid for a world or a definition. */
  public static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw WorldException.invalid(
          "Cannot use %s as a name: use up to 64 ASCII letters, digits, _ and -, with a letter or digit first."
              .formatted(describe(name)));
    }
    return name;
  }

  /**
   * Returns the value as a boolean, or the fallback if it is missing. It may be written as a
   * string.
   */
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

  /**
   * Returns a number above 0 and up to {@code max}, or the fallback if the value is missing. It may
   * be written as a string.
   */
  public double positive(double fallback, double max) {
    BigDecimal number = decimal();
    if (value != null
        && (number == null || !(number.doubleValue() > 0) || number.doubleValue() > max)) {
      throw expected(
          "a number above 0" + (max < Double.MAX_VALUE ? " and up to " + (long) max : ""));
    }
    return number == null ? fallback : number.doubleValue();
  }

  /**
   * Returns an integer within the inclusive bounds, or the fallback if the value is missing. It may
   * be written as a string.
   */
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

  /**
   * Runs the work, and prefixes this node's path to that of any {@link WorldException} that it
   * throws.
   */
  public <T extends @Nullable Object> T at(Supplier<T> work) {
    try {
      return work.get();
    } catch (WorldException refusal) {
      // NOT_FOUND is only for what a URL names. An unknown name inside a document is invalid input.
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

  /**
   * Like {@link #perform}, for work whose error paths begin with the name of this value. That first
   * step is dropped, since this node's path takes its place.
   */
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

  /** Creates an exception that reports this value as invalid, at this node's path. */
  public WorldException refuse(String message) {
    return WorldException.invalid(message).within(path());
  }

  /** Creates an exception that says what was expected here, and what was found. */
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

  /** Describes a value briefly, for an error message. */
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
