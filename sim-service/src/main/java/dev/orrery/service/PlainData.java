package dev.orrery.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.Scalars;
import dev.orrery.ecs.internal.access.WorldAccess;
import dev.orrery.spec.internal.data.Json;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts Java values into the JSON documents that commands carry and the journal stores. */
final class PlainData {
  /** The component type of a Java class, found by registering the class in a scratch world. */
  private record Shape(Type type, String exactType, World world) {}

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          World world = World.builder().name(type, "value").build();
          world.store(type);
          Type shape = requireNonNull(world.getComponents().typeOf("value"));
          if (shape.isOpaque()) {
            throw WorldException.invalid(
                "Cannot write a %s: it has no form as data, so it cannot be journalled. %s"
                    .formatted(type.getSimpleName(), world.access().upgrades().whyOpaque("value")));
          }
          return new Shape(shape, WorldAccess.exactText(shape), world);
        }
      };

  private static final ClassValue<String> NAMES =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          return World.builder().build().store(type).getName();
        }
      };

  private PlainData() {}

  /**
   * Returns the value as JSON. It is then parsed like any request body, so that replaying a write
   * has the same effect as the original.
   */
  static String toJson(@Nullable Object value) {
    return Json.toText(flatten(value));
  }

  static String nameOf(Class<?> component) {
    return NAMES.get(component);
  }

  static Map<String, Object> byName(Object... components) {
    Map<String, Object> named = new LinkedHashMap<>();
    for (Object component : components) {
      String name = nameOf(classOf(component));
      // As a component, an enum of one constant is a tag.
      Object value = component instanceof Enum ? asComponent(component) : component;
      if (named.put(name, value) != null) {
        throw WorldException.invalid("The component " + name + " is given twice. Keep one.");
      }
    }
    return named;
  }

  /**
   * Returns, by component name, the types that must be declared because they would be inferred
   * wrongly from the JSON.
   */
  static Map<String, Object> typesToDeclare(Object[] components) {
    Map<String, Object> types = new LinkedHashMap<>();
    for (Object component : components) {
      Shape shape = SHAPES.get(classOf(component));
      if (!isInferred(shape.type)) {
        types.put(nameOf(classOf(component)), shape.exactType);
      }
    }
    return types;
  }

  private static boolean isInferred(Type type) {
    return !type.isOptional()
        && switch (type.getKind()) {
          case TAG, BOOL, FLOAT, STRING, VEC2, VEC3 -> true;
          case STRUCT -> type.getFields().values().stream().allMatch(PlainData::isInferred);
          default -> false;
        };
  }

  private static Class<?> classOf(Object value) {
    return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
  }

  private static @Nullable Object flatten(@Nullable Object value) {
    if (value instanceof Map<?, ?> members) {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>();
      members.forEach((name, member) -> copy.put(String.valueOf(name), flatten(member)));
      return copy;
    } else if (value instanceof Collection<?> elements) {
      return elements.stream().map(PlainData::flatten).toList();
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value == null
        || value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Entity) {
      return value;
    }
    return asComponent(value);
  }

  private static Object asComponent(Object value) {
    Shape shape = SHAPES.get(classOf(value));
    return requireNonNull(
        Scalars.toText(shape.type, shape.world.access().coerce("value", shape.type, value)));
  }
}
