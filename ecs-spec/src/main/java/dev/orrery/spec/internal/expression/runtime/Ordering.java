package dev.orrery.spec.internal.expression.runtime;

import java.util.Comparator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Comparators for boxed values of the same sort. */
public final class Ordering {
  /** Orders numbers (with NaN after all others), strings, bools or entities, with nulls last. */
  public static final Comparator<@Nullable Object> ASCENDING =
      Comparator.nullsLast(Ordering::compare);

  /** The values in reverse, with nulls still last. */
  public static final Comparator<@Nullable Object> DESCENDING =
      Comparator.nullsLast((a, b) -> compare(b, a));

  public static final String ORDERED = "a number, a string, a bool or an entity";

  private Ordering() {}

  public static boolean orders(Sort sort) {
    return sort.isNumber() || Set.of(Sort.STRING, Sort.BOOL, Sort.ENTITY).contains(sort);
  }

  @SuppressWarnings("unchecked") // Both are of one sort.
  private static int compare(Object a, Object b) {
    // Adding zero makes -0.0 and 0.0 a tie.
    return a instanceof Double number
        ? Double.compare(number + 0.0, (Double) b + 0.0)
        : ((Comparable<Object>) a).compareTo(b);
  }
}
