package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.failAtomically;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ChecksumTest {
  enum Mood {
    CALM,
    WILD
  }

  record Step(float far, byte turns) {}

  record Walker(int age, Mood mood, List<Step> steps) {}

  record Unheld(double value) {}

  private static String after(Consumer<World> history) {
    World world = World.builder().module(new Parents()).build();
    history.accept(world);
    return world.checksum();
  }

  private static String holding(String type, Object value) {
    return after(
        world -> {
          world.getComponents().declare("a", Type.parse(type));
          world.blueprint().set("a", value).spawn();
        });
  }

  private static Map<String, Object> inOrder(String a, Object first, String b, Object second) {
    Map<String, Object> map = new LinkedHashMap<>();
    map.put(a, first);
    map.put(b, second);
    return map;
  }

  @Test
  void itIsTheSameOnEveryMachine() {
    String checksum =
        after(
            world -> {
              Entity root = world.blueprint().key("root").set("at", new Vec2(1, -0.0)).spawn();
              world.spawn(new Walker(7, Mood.WILD, List.of(new Step(0.5f, (byte) -2))));
              world.blueprint().set("parent", root).set("note", List.of("é", 1, 2.5)).spawn(2);
              world.getResources().set("on", true);
              world.tick();
            });
    assertThat(checksum).isEqualTo("b6697d95a62d767ff60e27382e5e2005");
  }

  @Test
  void theOrderOfRowsTablesAndDeclarationsDoesNotCount() {
    Consumer<World> spawn = world -> world.blueprint().spawn(3);
    List<Consumer<World>> writes =
        List.of(
            world -> world.set(new Entity(1), "a", 1),
            world -> world.set(new Entity(2), "a", 2),
            world -> world.set(new Entity(2), "b", "x"),
            world -> world.set(new Entity(3), "a", 3),
            world -> world.getResources().set("r", 1),
            world -> world.getResources().set("s", 2));
    assertThat(after(writes.stream().reduce(spawn, Consumer::andThen)))
        .isEqualTo(after(spawn.andThen(writes.stream().reduce((a, b) -> b.andThen(a)).get())));
  }

  @Test
  void spellingFieldOrderAndJavaWidthsDoNotCount() {
    Type step = Type.struct(Map.of("TURNS", Type.INT, "Far", Type.FLOAT));
    Type walker =
        Type.struct(Map.of("Steps", Type.list(step), "MOOD", Type.STRING, "AGE", Type.INT));
    Map<String, Object> plain =
        Map.of("age", -7, "mood", "WILD", "steps", List.of(Map.of("far", 0.5, "turns", -2)));
    assertThat(after(w -> w.spawn(new Walker(-7, Mood.WILD, List.of(new Step(0.5f, (byte) -2))))))
        .isEqualTo(
            after(
                world -> {
                  world.getComponents().declare("WALKER", walker);
                  world.blueprint().set("walker", plain).spawn();
                }));
    assertThat(holding("json", inOrder("a", 1, "b", BigInteger.TWO)))
        .isEqualTo(holding("json", inOrder("b", 2, "a", 1L)));
  }

  @Test
  void allNansAreAlike() {
    double other = Double.longBitsToDouble(0xFFF8000000000123L);
    assertThat(holding("float", other)).isEqualTo(holding("float", Double.NaN));
    assertThat(holding("json", other)).isEqualTo(holding("json", Double.NaN));
  }

  @Test
  void readersRefusedWritesUnheldComponentsAndOpaqueValuesLeaveNoMark() {
    World world = World.builder().build();
    Entity entity = world.blueprint().set("a", 1).spawn();
    String before = world.checksum();
    world.query(Unheld.class).each(unheld -> {});
    world.observe("a").onAny(change -> {});
    failAtomically(world, () -> world.blueprint().key("k").set("b", 1).spawn());
    world.set(entity, "gone", 1);
    world.remove(entity, "gone");
    world.set(entity, "sprite", new Object());
    world.getResources().set("socket", new Object());
    assertThat(world.checksum()).isEqualTo(before);
  }

  @Test
  void everyDifferenceInValuesShows() {
    List<String> checksums = new ArrayList<>();
    Map.of(
            "float", List.of(0.0, -0.0, 1.0, Double.MIN_VALUE, Double.NaN),
            "int", List.of(0, 1, 1L << 53, (1L << 53) + 1),
            "bool", List.of(false, true),
            "string", List.of("", "\0", "\0\0", "a", "A", "\0a", "abcd", "abcde", "\ud800", "?"),
            "vec2", List.of(List.of(1, 2), List.of(2, 1)),
            "list<string>", List.of(List.of(), List.of(""), List.of("ab", "c"), List.of("a", "bc")),
            "list<list<int>>",
                List.of(List.of(List.of(1), List.of()), List.of(List.of(), List.of(1))),
            "json",
                List.of(
                    0,
                    0.0,
                    -0.0,
                    "0",
                    false,
                    true,
                    BigInteger.ONE.shiftLeft(64),
                    new BigDecimal("0.1"),
                    new BigDecimal("0.01"),
                    List.of(),
                    Arrays.asList((Object) null),
                    List.of(List.of(), 1),
                    List.of(List.of(1)),
                    Map.of(),
                    Map.of("a", 1, "b", 2),
                    Map.of("a", 2, "b", 1),
                    Map.of("A", 1, "b", 2)))
        .forEach((type, values) -> values.forEach(value -> checksums.add(holding(type, value))));
    assertThat(checksums).doesNotHaveDuplicates();
  }

  @Test
  void everyDifferenceInStructureShows() {
    Entity one = new Entity(1);
    Entity two = new Entity(2);
    Consumer<World> children = world -> world.blueprint().set("parent", one).spawn(2);
    List<Consumer<World>> changes =
        List.of(
            world -> {},
            World::tick,
            world -> world.spawn(),
            world -> world.despawn(one),
            world -> world.despawn(two),
            world -> world.blueprint().key("k").spawn(),
            world -> world.blueprint().key("K").spawn(),
            world -> world.set(one, "a", Map.of()),
            world -> world.set(two, "a", Map.of()),
            world -> world.set(one, "b", Map.of()),
            world -> world.set(one, "a", Map.of("f", 1)),
            world -> world.set(one, "a", Map.of("g", 1)),
            world -> List.of(one, two).forEach(e -> world.set(e, "a", e.id())),
            world -> List.of(one, two).forEach(e -> world.set(e, "a", 3 - e.id())),
            world -> world.getResources().set("a", 1),
            world -> world.getResources().set("a", 2),
            world -> world.getResources().set("b", 1),
            children,
            children.andThen(world -> world.extension(Reference.class).move(new Entity(4), 0)));
    Consumer<World> spawn = world -> world.blueprint().spawn(2);
    assertThat(changes.stream().map(change -> after(spawn.andThen(change))))
        .doesNotHaveDuplicates();
  }
}
