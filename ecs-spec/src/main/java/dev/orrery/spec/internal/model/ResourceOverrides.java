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
 * Values that take the place of those that a spec gives its resources. Each is text, as typed in a
 * URL, under a name or under a path such as {@code rates.infect}. The fields that a value leaves
 * out stay as they are.
 */
public record ResourceOverrides(List<Map.Entry<String, String>> inOrder) {
  /** These values, by their paths. */
  public static ResourceOverrides of(Map<String, String> values) {
    return new ResourceOverrides(List.of()).then(values);
  }

  /** These values, and then some more, which win where both name a field. */
  public ResourceOverrides then(Map<String, String> later) {
    return new ResourceOverrides(
        Stream.concat(inOrder.stream(), new TreeMap<>(later).entrySet().stream()).toList());
  }

  /** A value of a document, as it would be typed. */
  public static String asText(@Nullable Object value) {
    return value instanceof String text ? text : Json.toText(value);
  }

  /** The type of what a path names. */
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

  /** Sets all of them. */
  public void applyTo(World world) {
    applyTo(world, type -> true);
  }

  /** Sets those whose resources are of some types. */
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

  /** Sets what a path names. */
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

  /** What each path names now. */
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
