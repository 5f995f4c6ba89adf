package dev.orrery.ecs.internal.values;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.lang.reflect.Array;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The bindings of lists, sets, maps and arrays. Each is one leaf, which holds an immutable copy.
 */
final class CollectionBindings {
  /** Elements whose Java form is their plain form. */
  private static final Set<Class<?>> PLAIN =
      Set.of(
          Boolean.class,
          Long.class,
          Double.class,
          String.class,
          Entity.class,
          Vec2.class,
          Vec3.class);

  private final Binding element;
  private final Class<?> elementClass;
  private final boolean plain;
  private final String place;

  /** For collections of this element, which errors call by this place. */
  CollectionBindings(Binding element, Class<?> elementClass, String place) {
    this.element = element;
    this.elementClass = elementClass;
    this.plain = PLAIN.contains(elementClass);
    this.place = place;
  }

  Binding list() {
    ValueType type = ValueType.list(element.type);
    return converted(
        type,
        List.class,
        list -> toPlain(type, ((List<?>) list).stream()),
        list -> plain ? list : elements(list).toList());
  }

  Binding set() {
    ValueType type = ValueType.set(element.type);
    return converted(
        type,
        Set.class,
        set -> toPlain(type, ((Set<?>) set).stream()),
        list -> Collections.unmodifiableSet(new LinkedHashSet<>(elements(list).toList())));
  }

  Binding map() {
    return converted(
        ValueType.map(element.type),
        Map.class,
        map -> {
          ((Map<?, ?>) map).keySet().forEach(key -> Bindings.present("the key of " + place, key));
          return Values.mapOf((Map<?, ?>) map, (key, value) -> element.toPlain(value));
        },
        map -> Values.mapOf((Map<?, ?>) map, (key, value) -> element.fromPlain(value)));
  }

  Binding array() {
    ValueType type = ValueType.list(element.type);
    return converted(
        type,
        elementClass.arrayType(),
        array ->
            toPlain(
                type,
                IntStream.range(0, Array.getLength(array)).mapToObj(i -> Array.get(array, i))),
        list -> {
          List<?> values = elements(list).toList();
          Object array = Array.newInstance(elementClass, values.size());
          IntStream.range(0, values.size()).forEach(i -> Array.set(array, i, values.get(i)));
          return array;
        });
  }

  private static Binding converted(
      ValueType type,
      Class<?> javaClass,
      UnaryOperator<Object> toPlain,
      UnaryOperator<Object> fromPlain) {
    return Bindings.converted(Bindings.asItIs(type, Object.class), javaClass, toPlain, fromPlain);
  }

  private List<?> toPlain(ValueType type, Stream<?> values) {
    return Values.listOf(
        type,
        values.map(
            value ->
                value == null && element.type.optional
                    ? null
                    : plain ? Bindings.present(place, value) : element.toPlain(value)));
  }

  private Stream<?> elements(Object list) {
    return plain ? ((List<?>) list).stream() : ((List<?>) list).stream().map(element::fromPlain);
  }
}
