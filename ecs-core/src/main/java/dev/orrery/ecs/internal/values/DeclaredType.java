package dev.orrery.ecs.internal.values;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.ParameterizedType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The type of a field as its source declares it.
 *
 * @param arguments those of a generic type
 * @param readOnly whether it is one of Kotlin's collections that cannot be changed
 */
public record DeclaredType(
    Class<?> raw, List<DeclaredType> arguments, Nulls nulls, boolean readOnly) {
  /** What the source says of null. */
  public enum Nulls {
    /** Kotlin's compiler keeps it out. */
    NEVER,
    ALLOWED,
    UNSAID
  }

  static DeclaredType of(Class<?> raw) {
    return new DeclaredType(raw, List.of(), Nulls.NEVER, false);
  }

  /** A Java type. Any annotation that is named Nullable counts, on it or on its field. */
  static DeclaredType of(AnnotatedType type, AnnotatedElement field) {
    if (type instanceof AnnotatedWildcardType wildcard
        && wildcard.getAnnotatedUpperBounds().length > 0) {
      AnnotatedType bound = wildcard.getAnnotatedUpperBounds()[0];
      return of(bound, bound);
    }
    List<DeclaredType> arguments =
        type instanceof AnnotatedParameterizedType generic
            ? Arrays.stream(generic.getAnnotatedActualTypeArguments())
                .map(each -> of(each, each))
                .toList()
            : List.of();
    Class<?> raw =
        type.getType() instanceof ParameterizedType generic
            ? (Class<?>) generic.getRawType()
            : type.getType() instanceof Class<?> plain ? plain : Object.class;
    boolean nullable =
        Stream.of(type.getAnnotations(), field.getAnnotations())
            .flatMap(Arrays::stream)
            .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"));
    return new DeclaredType(
        raw,
        arguments,
        raw.isPrimitive() ? Nulls.NEVER : nullable ? Nulls.ALLOWED : Nulls.UNSAID,
        false);
  }
}
