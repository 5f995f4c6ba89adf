package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static dev.orrery.ecs.WorldException.Kind.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaTest {
  record Gravity(double x, double y) {}

  private final World world = World.builder().build();
  private final Components components = world.getComponents();
  private final Resources resources = world.getResources();
  private final Entity entity = world.spawn();

  static Stream<Arguments> inferred() {
    return Stream.of(
        arguments(Map.of(), "tag"),
        arguments(true, "bool"),
        arguments(7, "float"),
        arguments("7", "string"),
        arguments(Map.of("x", 1, "y", 2), "vec2"),
        arguments(Map.of("x", 1, "y", 2, "z", 3), "vec3"),
        arguments(new TreeMap<>(Map.of("x", 1, "y", "2")), "{x: float, y: string}"),
        arguments(Map.of("at", Map.of("x", 1, "y", 2)), "{at: vec2}"),
        arguments(List.of(1, 2), "json"),
        arguments(Collections.singletonMap("a", null), "{a: json}"),
        arguments(new Object(), "object"));
  }

  @ParameterizedTest
  @MethodSource("inferred")
  void theFirstValueFixesTheType(Object value, String type) {
    world.set(entity, "c", value);
    assertThat(components.typeOf("c")).hasToString(type);
  }

  @Test
  void nullRemovesAndTheTypeStays() {
    world.set(entity, "speed", 4);
    world.set(entity, "speed", null);
    assertThat(world.getOrNull(entity, "speed")).isNull();
    assertRefused(NOT_FOUND, () -> world.get(entity, "speed"), "it has none");
    assertRefused(NOT_FOUND, () -> world.get(entity, "sped"), "Did you mean 'speed'?");
    assertRefused(INVALID, () -> world.set(entity, "speed", "fast"), "expected a float");
  }

  @Test
  void namesIgnoreCaseAndAreReportedAsFirstSpelled() {
    world.set(entity, "maxHp", Map.of("Base", 1));
    world.set(entity, "MAXHP", Map.of("base", 2));
    assertThat(world.get(entity, "maxhp")).isEqualTo(Map.of("Base", 2.0));
    assertThat(components.getTypes()).containsOnlyKeys("maxHp");
    assertThat(world.group("MaxHP").count()).isEqualTo(1);
    assertRefused(INVALID, () -> world.patch(entity, Map.of("a", 1, "A", 2)), "twice");
  }

  @Test
  void namesHaveAFixedForm() {
    for (String name : List.of("", "1a", "a-b", "é", "id", "Key", "_own", "n".repeat(65))) {
      assertThat(assertRefused(INVALID, () -> world.set(entity, name, 1), "Cannot name").getPath())
          .containsExactly(name);
    }
    assertThat(
            assertRefused(INVALID, () -> world.set(entity, "c", Map.of("a b", 1)), "field")
                .getPath())
        .containsExactly("c", "a b");
    world.set(entity, "n".repeat(64), Map.of("id", 1));
    assertThat(components.getTypes()).hasSize(1);
  }

  @Test
  void anInferredStructGainsFieldsThatOthersReadAsZero() {
    world.set(entity, "stats", Map.of("m", 1, "inner", Map.of("p", 2)));
    world.blueprint().set("stats", Map.of("a", "new", "inner", Map.of("o", true))).spawn();
    assertThat(world.get(entity, "stats"))
        .isEqualTo(Map.of("a", "", "m", 1.0, "inner", Map.of("o", false, "p", 2.0)));
  }

  @Test
  void aWaitingWriteFollowsAStructThatGrowsMeanwhile() {
    world
        .group()
        .each(
            only -> {
              world.set(only, "stats", Map.of("m", 1));
              world.blueprint().set("stats", Map.of("a", "new")).spawn();
            });
    assertThat(world.get(entity, "stats")).isEqualTo(Map.of("a", "", "m", 1.0));
  }

  @Test
  void aVectorOrATagNeverGainsAField() {
    world.set(entity, "at", Map.of("x", 1));
    world.patch(entity, Map.of("at", Map.of("y", 2), "tag", Map.of()));
    assertThat(world.get(entity, "at")).isEqualTo(new Vec2(1, 2));
    assertRefused(INVALID, () -> world.set(entity, "at", Map.of("z", 3)), "no such field");
    assertRefused(INVALID, () -> world.set(entity, "tag", Map.of("z", 3)), "a tag");
    assertRefused(CONFLICT, () -> components.declare("at", Type.VEC3), "it is vec2");
  }

  @Test
  void aDeclaredStructGrowsOnlyByBeingDeclaredAgain() {
    components.declare("hp", Type.struct(Map.of("now", Type.INT)));
    world.set(entity, "hp", Map.of("now", 3));
    assertRefused(INVALID, () -> world.set(entity, "hp", Map.of("max", 5)), "hp.max");
    long version = world.access().componentsVersion();

    components.declare("hp", Type.struct(Map.of("now", Type.INT, "max", Type.INT)));

    assertThat(world.get(entity, "hp")).isEqualTo(Map.of("now", 3L, "max", 0L));
    assertThat(world.access().componentsVersion()).isNotEqualTo(version);
    assertRefused(
        CONFLICT,
        () -> components.declare("hp", Type.struct(Map.of("now", Type.INT))),
        "only gain");
    assertRefused(
        CONFLICT,
        () -> components.declare("hp", Type.struct(Map.of("now", Type.FLOAT, "max", Type.INT))),
        "only gain");
  }

  @Test
  void aStrictWorldInfersNothing() {
    World strict = World.builder().strict(true).build();
    strict.getComponents().declare("speed", Type.FLOAT);
    Entity only = strict.blueprint().set("speed", 1).set(new Gravity(0, 1)).spawn();
    assertRefused(INVALID, () -> strict.set(only, "sped", 1), "strict", "Did you mean 'speed'?");
    assertRefused(INVALID, () -> strict.getResources().set("score", 1), "strict");
  }

  @Test
  void readingByNameDeclaresNothing() {
    world.observe("ghost").onAny(change -> {});
    assertThat(world.group("ghost").without("other").count()).isZero();
    assertThat(world.getOrNull(entity, "ghost")).isNull();
    world.remove(entity, "ghost");
    assertThat(components.getTypes()).isEmpty();
    assertThat(world.access().componentsVersion()).isZero();
  }

  @Test
  void onlyAnUnusedComponentCanBeDeleted() {
    world.set(entity, "speed", 1);
    world.store(Gravity.class);
    assertRefused(CONFLICT, () -> components.delete("speed"), "entity 1 has it");
    assertRefused(CONFLICT, () -> components.delete("gravity"), "Java code");
    world.remove(entity, "speed");
    assertThatIllegalStateException()
        .isThrownBy(
            () -> world.group().each(e -> world.defer(e, () -> components.delete("speed"))));

    components.delete("speed");

    world.set(entity, "name", "takes its index");
    world.set(entity, "speed", "fast");
    assertThat(world.capture(List.of(entity)))
        .hasToString("[entity 1 {name=takes its index, speed=fast}]");
  }

  @Test
  void aComponentThatComesBackAsAnotherTypeHasChanged() {
    world.set(entity, "speed", 1);
    List<Change> changes = new ArrayList<>();
    world.observe("speed").onAny(changes::add);
    world.remove(entity, "speed");
    components.delete("speed");
    world.set(entity, "speed", "");
    world.flush();
    assertThat(changes).hasToString("[CHANGE: entity 1 {speed=1.0} -> entity 1 {speed=}]");
    assertRefused(
        CONFLICT,
        () -> changes.get(0).getOld().getOrNull(world.store("speed", String.class)),
        "was float");
  }

  @Test
  void componentsHaveALimit() {
    World small = World.builder().maxComponents(2).build();
    Entity only = small.blueprint().set("a", 1).spawn();
    assertRefused(LIMIT, () -> small.patch(only, Map.of("b", 1, "c", 1)), "may have 2");
    assertThat(small.getComponents().getTypes()).containsOnlyKeys("a");
  }

  @Test
  void aHandleOutlivesTheFailedWriteThatDeclaredIt() {
    List<Store<Gravity>> kept = new ArrayList<>();
    failAtomically(world, () -> kept.add(world.store(Gravity.class)));
    assertThat(components.getTypes()).isEmpty();
    world.set(entity, "speed", "takes its index");
    kept.get(0).set(entity, new Gravity(1, 2));
    assertThat(world.get(entity, "gravity")).isEqualTo(new Vec2(1, 2));
    assertThat(world.get(entity, "speed")).isEqualTo("takes its index");
  }

  @Test
  void suchAHandleIsRefusedIfTheTypeHasSinceMovedOn() {
    record Narrow(double b) {}
    record Wide(double a, double b) {}
    world.set(entity, "c", Map.of("b", 2));
    List<Store<Narrow>> kept = new ArrayList<>();
    failAtomically(world, () -> kept.add(world.store("c", Narrow.class)));
    world.patch(entity, Map.of("c", Map.of("a", 1)));
    assertThat(world.store("c", Wide.class).get(entity)).isEqualTo(new Wide(1, 2));
    assertRefused(CONFLICT, () -> kept.get(0).get(entity), "its type is");
  }

  @Test
  void resourcesAreTypedAndNamedLikeComponents() {
    assertRefused(NOT_FOUND, () -> resources.get(Gravity.class), "resource 'gravity'");
    resources.set(new Gravity(0, -9));
    assertThat(resources.get("GRAVITY")).isEqualTo(new Vec2(0, -9));
    resources.set("gravity", List.of(1, 2));
    assertThat(resources.get(Gravity.class)).isEqualTo(new Gravity(1, 2));
    assertRefused(INVALID, () -> resources.set("gravity", 1), "vec2");
    assertRefused(CONFLICT, () -> resources.delete("gravity"), "Java code");
    assertThat(components.getTypes()).isEmpty();
  }

  @Test
  void aDeclaredResourceReadsAsZeroAndMayGrow() {
    resources.declare("score", Type.struct(Map.of("home", Type.INT)));
    assertThat(resources.get("score")).isEqualTo(Map.of("home", 0L));
    resources.set("score", Map.of("home", 2));
    resources.declare("score", Type.struct(Map.of("home", Type.INT, "away", Type.INT)));
    assertThat(resources.get("score")).isEqualTo(Map.of("home", 2L, "away", 0L));
    resources.delete("score");
    assertThat(resources.typeOf("score")).isNull();
  }

  @Test
  void aCapturedResourceLeavesOutTheDead() {
    resources.declare("crew", Type.list(Type.ENTITY));
    resources.set("crew", List.of(entity));
    world.despawn(entity);
    assertThat(world.access().resource("crew").get()).isEqualTo(List.of());
  }

  @Test
  void aFailedWriteRestoresResources() {
    resources.set("score", Map.of("home", 1));
    resources.set("name", "cup");
    failAtomically(
        world,
        () -> {
          resources.set("score", Map.of("away", 2));
          resources.delete("name");
          resources.set(new Gravity(0, 1));
        });
    assertThat(resources.getTypes()).hasToString("{score={home: float}, name=string}");
    assertThat(resources.get("score")).isEqualTo(Map.of("home", 1.0));
    assertThat(resources.get("name")).isEqualTo("cup");
  }
}
