package dev.orrery.service.internal.openapi;

import dev.orrery.spec.internal.data.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * Simplifies the JSON Schema of world specs into OpenAPI schemas from which code generators produce
 * plain classes.
 *
 * <p>The full schema describes every shorthand and every constraint between keys, which editors
 * need. A generator would turn each of those into a wrapper class, and would send each default as
 * if the user had set it. So "one or many" becomes a list here, "number or expression" becomes a
 * number, and any other union becomes untyped. The service validates the rest.
 */
final class SpecSchemas {
  private static final String DEFINITION = "#/$defs/";
  private static final List<String> KEPT =
      List.of("description", "minimum", "exclusiveMinimum", "maximum", "minItems", "maxItems");

  private static final Set<String> USUAL_FORMS = Set.of("array", "integer", "number");

  private SpecSchemas() {}

  /**
   * Returns the simplified schemas by name. The root is named {@code WorldSpec}, the definition
   * {@code entity} is named {@code EntitySpec}, and so on.
   */
  static Map<String, @Nullable Object> of(Node schema) {
    Map<String, @Nullable Object> schemas = new LinkedHashMap<>();
    schemas.put(nameOf("world"), plain(schema));
    schema.get("$defs").members().forEach((name, part) -> schemas.put(nameOf(name), plain(part)));
    return schemas;
  }

  private static String nameOf(String definition) {
    return StringUtils.capitalize(definition) + "Spec";
  }

  private static Map<String, @Nullable Object> plain(Node schema) {
    Map<String, @Nullable Object> plain = new LinkedHashMap<>(schema.map());
    plain.keySet().retainAll(KEPT);
    List<Node> choices = schema.get("anyOf").elements();
    if (schema.get("$ref").isPresent()) {
      String name = nameOf(schema.get("$ref").text().substring(DEFINITION.length()));
      plain.put("$ref", "#/components/schemas/" + name);
    } else if (!choices.isEmpty()
        && USUAL_FORMS.contains(String.valueOf(choices.get(0).get("type").value()))) {
      plain.putAll(plain(choices.get(0)));
    } else if (schema.get("enum").isPresent()) {
      plain.put(
          "type",
          schema.get("enum").elements().get(0).value() instanceof String ? "string" : "integer");
      plain.put("enum", schema.get("enum").value());
    } else {
      addType(schema, plain);
    }
    if (schema.get("default").isPresent() && !"".equals(schema.get("default").value())) {
      plain.merge(
          "description", "Default: " + schema.get("default").value() + ".", (a, b) -> a + " " + b);
    }
    return plain;
  }

  private static void addType(Node schema, Map<String, @Nullable Object> plain) {
    List<String> types =
        schema.get("type").oneOrMany().stream()
            .map(Node::text)
            .filter(type -> !type.equals("null"))
            .toList();
    boolean single =
        types.size() == 1
            || (types.size() == 2
                && (types.contains("array") || schema.get("pattern").isPresent()));
    if (types.isEmpty() || !single) {
      plain.remove("minimum");
      return;
    }
    String type = types.get(0);
    plain.put("type", type);
    switch (type) {
      case "integer" -> plain.put("format", "int64");
      case "string" -> plain.remove("minimum");
      case "array" -> plain.put("items", plain(schema.get("items")));
      case "object" -> addMembers(schema, plain);
      default -> {}
    }
  }

  private static void addMembers(Node schema, Map<String, @Nullable Object> plain) {
    Node properties = schema.get("properties");
    Node others = schema.get("additionalProperties");
    if (properties.isPresent()) {
      Map<String, Object> members = new LinkedHashMap<>();
      properties.map().keySet().forEach(name -> members.put(name, plain(properties.get(name))));
      plain.put("properties", members);
    }
    if (schema.get("required").isPresent()) {
      plain.put("required", schema.get("required").value());
    }
    if (others.isPresent()) {
      plain.put(
          "additionalProperties", others.value() instanceof Map ? plain(others) : others.value());
    }
  }
}
