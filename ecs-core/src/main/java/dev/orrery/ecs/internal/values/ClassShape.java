package dev.orrery.ecs.internal.values;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A class that is nothing but the arguments of its constructor: a record, or a Kotlin data class.
 *
 * @param withDefaults Kotlin's constructor that also takes a mask of the arguments left out; null
 *     if none has a default
 */
public record ClassShape(
    Constructor<?> constructor, List<Part> parts, @Nullable Constructor<?> withDefaults) {
  private static final boolean READS_KOTLIN =
      ClassShape.class.getClassLoader().getResource("kotlin/metadata/KmClass.class") != null;

  /** One field, and the handle that takes it from a value. */
  public record Part(String name, DeclaredType type, MethodHandle getter, boolean hasDefault) {}

  /**
   * The shape of a class.
   *
   * @throws NotData if it has none
   */
  public static ClassShape of(Class<?> type) throws ReflectiveOperationException, NotData {
    boolean kotlin =
        Arrays.stream(type.getDeclaredAnnotations())
            .anyMatch(
                annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
    if (kotlin && READS_KOTLIN) {
      return KotlinClasses.shapeOf(type);
    } else if (type.isRecord()) {
      return ofRecord(type);
    }
    throw kotlin
        ? new NotData(
            type.getSimpleName()
                + " is a Kotlin class, and those are read by ecs-kotlin. Add that dependency")
        : NotData.unknown(type);
  }

  static ClassShape ofRecord(Class<?> type) throws ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    List<Part> parts = new ArrayList<>();
    for (RecordComponent component : components) {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      parts.add(
          new Part(
              component.getName(),
              DeclaredType.of(component.getAnnotatedType(), accessor),
              MethodHandles.lookup().unreflect(accessor),
              false));
    }
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    return new ClassShape(constructor, parts, null);
  }

  /** The handle of its constructor. */
  public MethodHandle maker() throws IllegalAccessException {
    return MethodHandles.lookup().unreflectConstructor(constructor);
  }
}
