package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CoercionTest {
  private final World world = World.builder().build();
  private final Entity entity = world.blueprint().key("hero").spawn();

  static Stream<Arguments> accepted() {
    Entity hero = new Entity(1);
    return Stream.of(
        arguments("tag", true, Map.of()),
        arguments("tag", Map.of(), Map.of()),
        arguments("bool", "true", true),
        arguments("int", 7.0, 7L),
        arguments("int", "7", 7L),
        arguments("int", (1L << 53) + 1, (1L << 53) + 1),
        arguments("float", 4, 4.0),
        arguments("float", "4", 4.0),
        arguments("float", "\u20034.5 ", 4.5),
        arguments("float", 1L << 53, 0x1p53),
        arguments("float", new BigDecimal("0.1"), 0.1),
        arguments("float", "NaN", Double.NaN),
        arguments("float", "-Infinity", Double.NEGATIVE_INFINITY),
        arguments("string", "4", "4"),
        arguments("entity", 1, hero),
        arguments("entity", "hero", hero),
        arguments("vec2", List.of(1, 2), new Vec2(1, 2)),
        arguments("vec3", Map.of("Y", 2), new Vec3(0, 2, 0)),
        arguments("list<entity>", Arrays.asList("hero", null), List.of(hero)),
        arguments("list<list<int>>", List.of(List.of("1")), List.of(List.of(1L))),
        arguments(
            "json",
            Map.of("a b", Arrays.asList(1, null, "2")),
            Map.of("a b", Arrays.asList(1L, null, "2"))));
  }

  @ParameterizedTest
  @MethodSource("accepted")
  void looseValuesTakeTheirPlainForm(String type, Object given, Object plain) {
    world.getComponents().declare("c", Type.parse(type));
    world.set(entity, "c", given);
    assertThat(world.get(entity, "c")).isEqualTo(plain);
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments("tag", false, "c", "null removes it"),
        arguments("bool", 1, "c", "true or false"),
        arguments("int", 7.5, "c", "a whole number"),
        arguments("int", Double.NaN, "c", "a whole number"),
        arguments("int", BigInteger.ONE.shiftLeft(63), "c", "to 9223372036854775807"),
        arguments("float", (1L << 53) + 1, "c", "Declare an int or a string"),
        arguments("float", "4f", "c", "the text '4f'"),
        arguments("float", "1e999", "c", "cannot hold"),
        arguments("string", 4, "c", "in quotes"),
        arguments("entity", 9, "c", "no living entity"),
        arguments("entity", "hreo", "c", "Did you mean 'hero'?"),
        arguments("vec2", List.of(1, 2, 3), "c", "a list of 3"),
        arguments("vec2", Map.of("z", 1), "c.z", "no such field"),
        arguments("vec2", new TreeMap<>(Map.of("X", 1, "x", 2)), "c.x", "twice"),
        arguments("list<vec2>", List.of(List.of(1, 2), Map.of("x", "far")), "c.1.x", "a number"),
        arguments("list<float>", 1, "c", "written [...]"),
        arguments("json", List.of(new Vec2(1, 2)), "c.0", "list<vec2>"));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void aWrongValueIsRefusedAtItsPlace(String type, Object given, String path, String advice) {
    world.getComponents().declare("c", Type.parse(type));
    WorldException refusal =
        assertRefused(INVALID, () -> world.set(entity, "c", given), path + ":", advice);
    assertThat(refusal.getPath()).containsExactly(path.split("\\."));
    assertThat(world.contains(entity, "c")).isFalse();
  }

  @Test
  void fieldsLeftOutAreZero() {
    Map<String, Type> fields = new LinkedHashMap<>();
    Stream.of("bool", "int", "float", "string", "entity", "vec2", "json")
        .forEach(name -> fields.put(name, Type.parse(name)));
    fields.put("list", Type.list(Type.INT));
    world.getComponents().declare("all", Type.struct(fields));
    world.set(entity, "all", Map.of());
    assertThat(new ArrayList<Object>(((Map<?, ?>) world.get(entity, "all")).values()))
        .containsExactly(false, 0L, 0.0, "", null, new Vec2(0, 0), null, List.of());
  }

  @Test
  void aPatchKeepsFieldsLeftOutAndIsAllOrNothing() {
    world.set(entity, "body", Map.of("mass", 1, "at", Map.of("x", 2, "y", 3)));
    world.patch(entity, Map.of("body", Map.of("at", Map.of("y", 4))));
    assertRefused(
        INVALID,
        () -> world.patch(entity, new TreeMap<>(Map.of("age", 1, "body", Map.of("mass", "much")))),
        "body.mass");
    assertThat(world.get(entity, "body")).isEqualTo(Map.of("mass", 1.0, "at", new Vec2(2, 4)));
    assertThat(world.getComponents().getTypes()).containsOnlyKeys("body");
  }

  @Test
  void aValueThatHoldsItselfIsRefused() {
    List<Object> endless = new ArrayList<>();
    endless.add(List.of(endless));
    assertRefused(INVALID, () -> world.set(entity, "c", endless), "levels deep");
  }

  @Test
  void typesAreParsedByName() {
    assertThat(Type.parse(" List< VEC2 > ")).isEqualTo(Type.list(Type.VEC2));
    assertRefused(INVALID, () -> Type.parse("flaot"), "Did you mean 'float'?");
    assertRefused(INVALID, () -> Type.parse("list<tag>"), "cannot hold tags");
  }
}
