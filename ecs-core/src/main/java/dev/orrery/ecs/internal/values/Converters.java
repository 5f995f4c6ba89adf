package dev.orrery.ecs.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.AsData;
import dev.orrery.ecs.DataConverter;
import dev.orrery.ecs.WorldException;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The converters that hold at one place in a component, by the class that each converts. */
record Converters(Map<Class<?>, Converters.Entry> byClass) {
  static final Converters NONE = new Converters(Map.of());

  record Entry(DataConverter<Object, Object> converter, DeclaredType storedAs) {}

  /** These, and those that an annotation names. */
  @SuppressWarnings("unchecked") // Each is used only for the classes that it declares.
  Converters and(AsData annotation) throws ReflectiveOperationException {
    Map<Class<?>, Entry> more = new HashMap<>(byClass);
    for (Class<?> type : annotation.value()) {
      List<DeclaredType> classes =
          Arrays.stream(type.getAnnotatedInterfaces())
              .map(face -> DeclaredType.of(face, face))
              .filter(face -> face.raw() == DataConverter.class)
              .flatMap(face -> face.arguments().stream())
              .toList();
      Constructor<?> constructor =
          Arrays.stream(type.getDeclaredConstructors())
              .filter(each -> each.getParameterCount() == 0)
              .findAny()
              .orElse(null);
      if (classes.isEmpty() || constructor == null) {
        throw WorldException.invalid(
            "Cannot use the converter %s: it must itself implement DataConverter<T, D>, and have a constructor without parameters."
                .formatted(type.getSimpleName()));
      }
      constructor.setAccessible(true);
      more.put(
          classes.get(0).raw(),
          new Entry((DataConverter<Object, Object>) constructor.newInstance(), classes.get(1)));
    }
    return new Converters(more);
  }

  boolean has(Class<?> type) {
    return byClass.containsKey(type);
  }

  /** The form in which a class is stored. It is never null, even where the class itself may be. */
  DeclaredType storedAs(Class<?> type) {
    DeclaredType stored = requireNonNull(byClass.get(type)).storedAs;
    return new DeclaredType(stored.raw(), stored.arguments(), DeclaredType.Nulls.UNSAID, false);
  }

  /** The binding of a class, from that of the form in which it is stored. */
  Binding convert(Class<?> type, Binding stored) {
    DataConverter<Object, Object> converter = requireNonNull(byClass.get(type)).converter;
    return Bindings.converted(stored, type, converter::toData, converter::fromData);
  }
}
