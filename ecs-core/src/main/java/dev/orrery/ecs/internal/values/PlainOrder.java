package dev.orrery.ecs.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order of a set's elements, which must be the same in every run whatever their hashes are. */
final class PlainOrder {
  private PlainOrder() {}

  /** These values in order, each once. */
  static List<@Nullable Object> sorted(Collection<? extends @Nullable Object> values) {
    SortedSet<@Nullable Object> set = new TreeSet<>(PlainOrder::compare);
    set.addAll(values);
    return set.stream().toList();
  }

  @SuppressWarnings("unchecked") // Both are of one class, which is a plain form.
  private static int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    int sorts = sortOf(a).compareTo(sortOf(b));
    List<?> parts = partsOf(a);
    if (sorts != 0) {
      return sorts;
    } else if (parts != null) {
      return Arrays.compare(
          parts.toArray(), requireNonNull(partsOf(b)).toArray(), PlainOrder::compare);
    }
    int order = ((Comparable<Object>) a).compareTo(b);
    return order == 0 && a instanceof BigDecimal number
        ? Integer.compare(number.scale(), ((BigDecimal) b).scale())
        : order;
  }

  /** Only json values can differ in this. */
  private static String sortOf(Object value) {
    return value instanceof List
        ? "list"
        : value instanceof Map ? "map" : value.getClass().getName();
  }

  private static @Nullable List<?> partsOf(Object value) {
    if (value instanceof Vec2 v) {
      return List.of(v.x(), v.y());
    } else if (value instanceof Vec3 v) {
      return List.of(v.x(), v.y(), v.z());
    } else if (value instanceof Map<?, ?> members) {
      return new TreeMap<Object, @Nullable Object>(members)
          .entrySet().stream()
              .flatMap(member -> Stream.of(member.getKey(), member.getValue()))
              .toList();
    }
    return value instanceof List<?> list ? list : null;
  }
}
