package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An ordered list of overrides for the resource values in a spec. Each maps a resource name, or a
 * path such as {@code rates.infect}, to text as it would appear in a URL parameter. Fields that an
 * override leaves out keep their values.
 */
public record ResourceOverrides(List<Map.Entry<String, String>> inOrder) {
  /** Creates overrides from a map of paths to values. */
  public static ResourceOverrides of(Map<String, String> values) {
    return new ResourceOverrides(List.of()).then(values);
  }

  /** Returns these overrides followed by more. The later ones win where both set the same field. */
  public ResourceOverrides then(Map<String, String> later) {
    return new ResourceOverrides(
        Stream.concat(inOrder.stream(), new TreeMap<>(later).entrySet().stream()).toList());
  }

  /** Converts a value from a document to the text of an override. */
  public static String asText(@Nullable Object value) {
    return value instanceof String text ? text : Json.toText(value);
  }

  /** Returns the type of the resource or field at a path, and throws if there is none. */
  public static Type typeAt(Resources resources, String path) {
    String[] steps = path.split("\\.", -1);
    Type type = resources.typeOf(steps[0]);
    if (type == null) {
      throw WorldException.unknown(
          WorldException.Kind.INVALID, "resource", steps[0], resources.getTypes().keySet());
    }
    for (int i = 1; i < steps.length; i++) {
      Type field = TypeSpec.field(type, steps[i]);
      if (field == null) {
        throw WorldException.unknown(
            WorldException.Kind.INVALID,
            "field of " + steps[i - 1],
            steps[i],
            type.getFields().keySet());
      }
      type = field;
    }
    return type;
  }

  /** Applies all overrides to a world. */
  public void applyTo(World world) {
    applyTo(world, type -> true);
  }

  /** Applies only the overrides whose resource has a type that the predicate accepts. */
  void applyTo(World world, Predicate<Type> wanted) {
    inOrder.forEach(
        override -> {
          String path = override.getKey();
          String text = override.getValue();
          Type type = typeAt(world.getResources(), path);
          try {
            if (wanted.test(typeAt(world.getResources(), nameIn(path)))) {
              boolean literal =
                  type.getKind() == Type.Kind.STRING || type.getKind() == Type.Kind.DECIMAL;
              set(
                  world,
                  path,
                  literal ? text : Documents.read(text, Format.YAML, DocumentLimits.DEFAULT));
            }
          } catch (WorldException | DocumentException e) {
            throw WorldException.invalid("In the parameter res." + path + ": " + e.getMessage());
          }
        });
  }

  /** Sets the resource or field at a path. */
  public static void set(World world, String path, @Nullable Object value) {
    String name = nameIn(path);
    List<String> steps = Stream.of(path.split("\\.", -1)).skip(1).toList();
    world
        .getResources()
        .set(
            name,
            merged(typeAt(world.getResources(), name), plainValue(world, name), steps, value));
  }

  private static @Nullable Object merged(
      @Nullable Type type, @Nullable Object old, List<String> steps, @Nullable Object value) {
    if (type == null
        || (steps.isEmpty() && (type.getFields().isEmpty() || !(value instanceof Map)))) {
      return value;
    }
    Map<String, @Nullable Object> fields =
        new TreeMap<>(
            type.getKind() == Type.Kind.MAP
                ? Comparator.<String>naturalOrder()
                : String.CASE_INSENSITIVE_ORDER);
    if (old instanceof Map && !type.isOneOf()) {
      fields.putAll(Node.root(old).map());
    }
    if (steps.isEmpty()) {
      Node.root(value)
          .map()
          .forEach(
              (name, part) ->
                  fields.put(
                      name, merged(TypeSpec.field(type, name), fields.get(name), steps, part)));
    } else {
      String name = steps.get(0);
      fields.put(
          name,
          merged(
              TypeSpec.field(type, name), fields.get(name), steps.subList(1, steps.size()), value));
    }
    return fields;
  }

  /** Returns the current value at each overridden path, as JSON text. */
  Map<String, String> valuesIn(World world) {
    Map<String, String> values = new TreeMap<>();
    for (String path : inOrder.stream().map(Map.Entry::getKey).toList()) {
      Object value = plainValue(world, nameIn(path));
      for (String step : Stream.of(path.split("\\.", -1)).skip(1).toList()) {
        value = value instanceof Map<?, ?> fields ? fields.get(step) : null;
      }
      values.put(path, ExactJson.write(value));
    }
    return values;
  }

  private static @Nullable Object plainValue(World world, String name) {
    return ExactJson.read(ExactJson.write(world.access().resource(name).get())).value();
  }

  private static String nameIn(String path) {
    return path.replaceFirst("\\..*", "");
  }
}
