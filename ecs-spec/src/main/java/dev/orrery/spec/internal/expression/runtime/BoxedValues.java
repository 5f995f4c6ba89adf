package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.spec.internal.data.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runtime operations on values that are objects: strings, lists, structs, and the boxed forms of
 * all other sorts. These are the same objects that the world accepts and returns. Compiled code
 * calls these methods by name.
 */
public final class BoxedValues {
  /** This many characters cost about as much time and memory as one list element. */
  private static final int CHARS_PER_ELEMENT = 16;

  private BoxedValues() {}

  public static long id(@Nullable Object entity) {
    return entity == null ? 0 : ((Entity) entity).id();
  }

  public static Object entity(long id) {
    return new Entity(id);
  }

  public static Object vector(double x, double y) {
    return new Vec2(x, y);
  }

  public static Object vector(double x, double y, double z) {
    return new Vec3(x, y, z);
  }

  /** Unboxes a bool. A tag, which is boxed as an empty map, reads as true. */
  public static boolean truth(Object value) {
    return !(value instanceof Boolean flag) || flag;
  }

  public static @Nullable Object field(Object struct, Object name) {
    return ((Map<?, ?>) struct).get(name);
  }

  /**
   * Returns the deep size of a value in list elements. The counting is itself charged to the
   * budget.
   */
  public static long weigh(WorkBudget work, @Nullable Object value) {
    if (value instanceof String text) {
      return text.length() / CHARS_PER_ELEMENT;
    }
    Collection<?> parts =
        value instanceof Map<?, ?> map
            ? map.values()
            : value instanceof List<?> list ? list : List.of();
    work.visit(parts.size());
    long weight = parts.size();
    for (Object part : parts) {
      weight += part instanceof Number || part instanceof Record ? 0 : weigh(work, part);
    }
    return weight;
  }

  /** Charges the budget for a value that outlives the turn. */
  public static void produce(WorkBudget work, Object value) {
    work.produce(weigh(work, value));
  }

  // Strings

  public static long length(WorkBudget work, Object text) {
    work.visit(weigh(work, text));
    return ((String) text).codePointCount(0, ((String) text).length());
  }

  public static Object join(WorkBudget work, Object a, Object b) {
    int length = ((String) a).length() + ((String) b).length();
    if (length > WorkBudget.MAX_TEXT) {
      throw WorkBudget.past(
          "A string may have %,d characters. Keep less in it.", WorkBudget.MAX_TEXT);
    }
    work.build(1 + length / CHARS_PER_ELEMENT);
    return ((String) a).concat((String) b);
  }

  public static boolean contains(WorkBudget work, Object text, Object part) {
    // In the worst case, the search compares the whole substring at every position.
    work.visit(weigh(work, text) * (1 + ((String) part).length() / 2));
    return ((String) text).contains((String) part);
  }

  public static boolean startsWith(WorkBudget work, Object text, Object part) {
    work.visit(weigh(work, part));
    return ((String) text).startsWith((String) part);
  }

  public static boolean endsWith(WorkBudget work, Object text, Object part) {
    work.visit(weigh(work, part));
    return ((String) text).endsWith((String) part);
  }

  public static long compare(WorkBudget work, Object a, Object b) {
    work.visit(weigh(work, a));
    return ((String) a).compareTo((String) b);
  }

  public static boolean sameText(WorkBudget work, Object a, Object b) {
    work.visit(1 + weigh(work, a));
    return a.equals(b);
  }

  /**
   * Tests for deep equality. Numbers at any depth compare by IEEE 754, so NaN differs from itself
   * and -0.0 equals 0.0.
   */
  public static boolean equal(WorkBudget work, @Nullable Object a, @Nullable Object b) {
    if (a instanceof String && b != null) {
      return sameText(work, a, b);
    }
    work.visit(1);
    if (a instanceof List<?> left && b instanceof List<?> right) {
      return left.size() == right.size()
          && IntStream.range(0, left.size()).allMatch(i -> equal(work, left.get(i), right.get(i)));
    } else if (a instanceof Map<?, ?> left && b instanceof Map<?, ?> right) {
      return left.size() == right.size()
          && left.entrySet().stream()
              .allMatch(
                  e ->
                      right.containsKey(e.getKey())
                          && equal(work, e.getValue(), right.get(e.getKey())));
    } else if (a instanceof Vec2 u && b instanceof Vec2 v) {
      return u.x() == v.x() && u.y() == v.y();
    } else if (a instanceof Vec3 u && b instanceof Vec3 v) {
      return u.x() == v.x() && u.y() == v.y() && u.z() == v.z();
    } else if (a instanceof Number u
        && b instanceof Number v
        && (u instanceof Double || v instanceof Double)) {
      return u.doubleValue() == v.doubleValue();
    }
    return Objects.equals(a, b);
  }

  // Lists

  public static Object newList() {
    return new ArrayList<>();
  }

  @SuppressWarnings("unchecked") // It came from newList.
  public static void add(WorkBudget work, Object list, Object element) {
    work.build(1);
    ((List<Object>) list).add(element);
  }

  /**
   * Returns a list that is safe to keep as a result or inside another list. Search results are
   * copied, because a later search would overwrite them.
   */
  public static Object freeze(WorkBudget work, Object list) {
    Object lasting = list instanceof SearchHits found ? found.toList() : list;
    work.build(weigh(work, lasting));
    return lasting;
  }

  public static Object concat(WorkBudget work, Object a, Object b) {
    work.build(((List<?>) a).size() + (long) ((List<?>) b).size());
    List<@Nullable Object> both = new ArrayList<>((List<?>) a);
    both.addAll((List<?>) b);
    return both;
  }

  public static @Nullable Object at(Object list, long index) {
    return index < 0 || index >= ((List<?>) list).size() ? null : ((List<?>) list).get((int) index);
  }

  /** Converts every int in a list, at any depth, to a float. */
  public static Object widen(WorkBudget work, Object value) {
    if (value instanceof List<?> list) {
      work.build(list.size());
      return list.stream().map(element -> widen(work, element)).toList();
    }
    return ((Number) value).doubleValue();
  }

  public static Object distinct(WorkBudget work, Object list) {
    Set<Object> seen = new HashSet<>();
    return copy(work, list).stream().filter(element -> seen.add(keyOf(work, element))).toList();
  }

  /**
   * Returns a hash key that is equal for equal elements. The key is Comparable, so that the hash
   * set stays fast even when hashes collide.
   */
  private static Object keyOf(WorkBudget work, Object element) {
    if (element instanceof Double number) {
      return number + 0.0;
    }
    if (element instanceof Comparable) {
      return element;
    }
    String text =
        NEGATIVE_ZERO
            .matcher(Json.toText(element))
            .replaceAll(found -> found.group().equals("-0.0") ? "0.0" : "$0");
    work.build(1 + text.length() / 8);
    return text;
  }

  public static Object shuffled(WorkBudget work, Draws draws, Object list) {
    List<Object> elements = copy(work, list);
    for (int i = 1; i < elements.size(); i++) {
      Collections.swap(elements, i, draws.below(i + 1));
    }
    return elements;
  }

  private static List<Object> copy(WorkBudget work, Object list) {
    List<Object> elements = new ArrayList<>((List<?>) freeze(work, list));
    elements.removeIf(Objects::isNull);
    return elements;
  }

  /**
   * Matches -0.0 in JSON text. It also matches whole strings, so that those characters inside a
   * string are left alone.
   */
  private static final Pattern NEGATIVE_ZERO =
      Pattern.compile("-0\\.0(?![\\dE])|\"(?:[^\"\\\\]++|\\\\.)*+\"");

  private record Keyed(Object element, @Nullable Object key) {}

  public static void addKeyed(WorkBudget work, Object list, Object element, @Nullable Object key) {
    add(work, list, new Keyed(element, key));
  }

  /**
   * Sorts elements by ascending key, with null keys last. The sort is stable, except that {@code
   * tiesById} orders tied entities by id.
   */
  @SuppressWarnings("unchecked") // It was filled by addKeyed.
  public static Object sorted(WorkBudget work, Object keyed, boolean tiesById) {
    List<Keyed> list = (List<Keyed>) keyed;
    list.sort(
        (a, b) -> {
          work.visit(a.key instanceof String ? 1 + weigh(work, a.key) : 1);
          int order = Ordering.ASCENDING.compare(a.key, b.key);
          return order == 0 && tiesById && a.element instanceof Entity entity
              ? entity.compareTo((Entity) b.element)
              : order;
        });
    return list.stream().map(Keyed::element).toList();
  }

  public static @Nullable Object numberOrNull(Object json) {
    return json instanceof Number number ? (Object) number.doubleValue() : null;
  }
}
