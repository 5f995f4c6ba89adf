package dev.orrery.ecs.internal.values;

import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a type from the text that {@link ValueType#toString} gives. */
public final class TypeParser {
  private static final Pattern TOKEN = Pattern.compile("\\s*+(\\w++|\\S?)");
  private static final List<ValueType> NAMED =
      Stream.concat(
              Stream.of(
                  ValueType.TAG,
                  ValueType.BOOL,
                  ValueType.INT,
                  ValueType.FLOAT,
                  ValueType.STRING,
                  ValueType.ENTITY,
                  ValueType.VEC2,
                  ValueType.VEC3,
                  ValueType.JSON),
              Arrays.stream(Scalar.values()).map(Scalar::type))
          .toList();

  private final String text;
  private final Matcher tokens;
  private String next = "";

  private TypeParser(String text) {
    this.text = text;
    this.tokens = TOKEN.matcher(text);
    take();
  }

  public static ValueType parse(String text) {
    TypeParser parser = new TypeParser(text);
    ValueType type = parser.type(0);
    parser.expect("");
    return type;
  }

  private ValueType type(int depth) {
    if (depth > Place.MAX_DEPTH) {
      throw ValueType.tooDeep();
    }
    String word = Names.fold(take());
    ValueType type =
        switch (word) {
          case "list" -> ValueType.list(element(depth));
          case "set" -> ValueType.set(element(depth));
          case "map" -> ValueType.map(element(depth));
          case "{" -> ValueType.struct(fields(depth));
          case "oneof" -> {
            expect("{");
            yield ValueType.oneOf(fields(depth));
          }
          default -> named(word);
        };
    return skip("?") ? type.orNull() : type;
  }

  private static ValueType named(String word) {
    List<String> known = new ArrayList<>(NAMED.stream().map(ValueType::toString).toList());
    if (!known.contains(word)) {
      known.addAll(List.of("list<float>", "set<string>", "map<int>"));
      throw WorldException.unknown(WorldException.Kind.INVALID, "type", word, known);
    }
    return NAMED.get(known.indexOf(word));
  }

  private ValueType element(int depth) {
    expect("<");
    ValueType element = type(depth + 1);
    expect(">");
    return element;
  }

  /** The fields after an opening brace. */
  private Map<String, ValueType> fields(int depth) {
    Map<String, ValueType> fields = new LinkedHashMap<>();
    while (!skip("}")) {
      if (!fields.isEmpty()) {
        expect(",");
      }
      String name = take();
      expect(":");
      if (fields.put(name, type(depth + 1)) != null) {
        throw WorldException.invalid(
            "The field " + Names.quote(name) + " is there twice. Keep one.");
      }
    }
    return fields;
  }

  private String take() {
    String taken = next;
    next = tokens.find() ? tokens.group(1) : "";
    return taken;
  }

  private boolean skip(String token) {
    boolean there = next.equals(token);
    if (there) {
      take();
    }
    return there;
  }

  private void expect(String token) {
    if (!skip(token)) {
      throw WorldException.invalid(
          "Cannot read the type %s: expected %s, but got %s. Types are written like float?, list<vec2>, map<int> or list<{x: float, name: string}>."
              .formatted(Names.quote(text), describe(token), describe(next)));
    }
  }

  private static String describe(String token) {
    return token.isEmpty() ? "the end" : Names.quote(token);
  }
}
