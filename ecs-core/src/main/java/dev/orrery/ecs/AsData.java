package dev.orrery.ecs;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares that a class is plain data, with all that it holds, or says how to convert it to that.
 *
 * <pre>{@code
 * @AsData record Inventory(Map<String, Integer> items, int[] slots) {}
 * @AsData(DateAsText.class) record Lease(LocalDate until) {}
 * }</pre>
 *
 * <p>Without it, a set, map or array that could be changed in place is held as an opaque object,
 * which snapshots refuse. With it, such a value is copied as it is written and read, only fields
 * that are marked {@code @Nullable} or {@code ?} may be null, and a field that has no form as data
 * is an error.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface AsData {
  /** The converters for this class itself, or for classes that it holds at any depth. */
  Class<? extends DataConverter<?, ?>>[] value() default {};
}
