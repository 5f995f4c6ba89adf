package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses, describes and inspects types as specs write them. A type is written as text, as a mapping
 * of fields for a struct, or as a one-element list for a list.
 */
public final class TypeSpec {
  private TypeSpec() {}

  /** Parses a type. */
  public static Type parse(Node node) {
    if (node.value() instanceof String name) {
      return node.at(() -> Type.parse(name));
    }
    if (node.value() instanceof List<?> one && one.size() == 1) {
      Type element = parse(node.elements().get(0));
      return node.at(() -> Type.list(element));
    }
    if (!(node.value() instanceof Map)) {
      throw node.expected("a type, such as float, list<vec2> or a mapping of fields");
    }
    Map<String, Type> fields = new LinkedHashMap<>();
    node.map().keySet().forEach(name -> fields.put(name, parse(node.get(name))));
    return node.at(() -> Type.struct(fields));
  }

  /** The tree that {@link #parse} reads back. */
  public static Object describe(Type type) {
    if (type.getKind() != Type.Kind.STRUCT || type.isOptional() || type.isOneOf()) {
      return type.toString();
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    type.getFields().forEach((name, field) -> fields.put(name, describe(field)));
    return fields;
  }

  /**
   * The type of the field that has this name in any letter case, or of a map's entries; or null.
   */
  public static @Nullable Type field(Type owner, String name) {
    if (owner.getKind() == Type.Kind.MAP) {
      return owner.getElement();
    }
    return owner.getFields().entrySet().stream()
        .filter(field -> field.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  /** The type of the component, or the field of one, at a dotted path; null if there is none. */
  public static @Nullable Type at(World world, String path) {
    String[] steps = path.split("\\.", -1);
    Type type = world.getComponents().typeOf(steps[0]);
    for (int i = 1; type != null && i < steps.length; i++) {
      type = type.getKind() == Type.Kind.MAP ? null : field(type, steps[i]);
    }
    return type;
  }

  /** Whether a value of the type can refer to an entity. */
  public static boolean holdsEntities(Type type) {
    return switch (type.getKind()) {
      case ENTITY -> true;
      case LIST, MAP -> holdsEntities(type.getElement());
      default -> type.getFields().values().stream().anyMatch(TypeSpec::holdsEntities);
    };
  }
}
