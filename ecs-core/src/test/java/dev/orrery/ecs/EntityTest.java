package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static dev.orrery.ecs.WorldException.Kind.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntityTest {
  record Hp(int value) {}

  private final World world = World.builder().build();

  @Test
  void idsGrowAndAreNeverUsedTwice() {
    Entity first = world.spawn();
    world.despawn(first);
    assertThat(List.of(first, world.spawn(), world.spawn()))
        .extracting(Entity::id)
        .containsExactly(1L, 2L, 3L);
  }

  @Test
  void anOldIdStaysDeadThroughAMillionSpawns() {
    Entity old = world.spawn(new Hp(1));
    Entity survivor = world.spawn(new Hp(2));
    world.despawn(old);
    for (int i = 0; i < 1_000_000; i++) {
      Entity newer = world.spawn(new Hp(3));
      if (world.contains(old)) {
        throw new AssertionError("Revived by " + newer);
      }
      world.despawn(newer);
    }
    assertRefused(NOT_FOUND, () -> world.get(old, Hp.class), "entity 1");
    assertThat(world.get(survivor, Hp.class)).isEqualTo(new Hp(2));
  }

  @Test
  void anEntityOutlivesItsLastComponent() {
    Entity entity = world.spawn(new Hp(1));
    world.remove(entity, Hp.class);
    assertThat(world.group().toList()).containsExactly(entity);
    world.set(entity, new Hp(2));
    assertThat(world.get(entity, Hp.class)).isEqualTo(new Hp(2));
  }

  @Test
  void despawningTheDeadSaysSo() {
    Entity entity = world.spawn();
    assertThat(world.despawn(entity)).isTrue();
    assertThat(world.despawn(entity)).isFalse();
  }

  @Test
  void usingADeadEntityIsAnErrorThatNamesIt() {
    Entity dead = world.spawn(new Hp(1));
    world.despawn(dead);
    List<ThrowingCallable> uses =
        List.of(
            () -> world.get(dead, Hp.class),
            () -> world.getOrNull(dead, "hp"),
            () -> world.set(dead, new Hp(2)),
            () -> world.set(dead, "speed", 1),
            () -> world.remove(dead, Hp.class),
            () -> world.remove(dead, "speed"),
            () -> world.patch(dead, Map.of()),
            () -> world.copy(dead),
            () -> world.keyOf(dead),
            () -> world.capture(List.of(dead)));
    uses.forEach(use -> assertRefused(NOT_FOUND, use, "entity 1: it was despawned"));
    assertThat(world.contains(dead, Hp.class)).isFalse();
    assertThat(world.getComponents().typeOf("speed")).isNull();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -1, 17, Long.MIN_VALUE, (1L << 32) + 1})
  void anIdThatWasNeverGivenFindsNothing(long id) {
    world.blueprint().set(new Hp(1)).spawn(16);
    assertThat(world.despawn(new Entity(id))).isFalse();
    assertRefused(NOT_FOUND, () -> world.get(new Entity(id), Hp.class), "never spawned");
  }

  @Test
  void aKeyIsUniqueAmongTheLivingAndCaseSensitive() {
    Entity first = world.blueprint().key("a.b:c-1").spawn();
    assertRefused(
        CONFLICT, () -> world.blueprint().key("a.b:c-1").set("speed", 1).spawn(), "entity 1");
    assertThat(world.getComponents().getTypes()).isEmpty();
    assertThat(world.blueprint().key("A.b:c-1").spawn()).isEqualTo(new Entity(2));
    assertThat(world.keyOf(first)).isEqualTo("a.b:c-1");

    world.despawn(first);
    assertRefused(NOT_FOUND, () -> world.entity("a.b:c-1"), "Did you mean 'A.b:c-1'?");
    Entity heir = world.blueprint().key("a.b:c-1").spawn();
    assertThat(world.find("a.b:c-1")).isEqualTo(heir);
  }

  @Test
  void aKeyHasAFixedForm() {
    for (String key :
        List.of("", "17", "1.5", "12E3", ".a", "a b", "é", "-a", "a\n", "k".repeat(129))) {
      assertRefused(INVALID, () -> world.blueprint().key(key), "key");
    }
    assertThat(world.keyOf(world.blueprint().key("k".repeat(128)).spawn())).hasSize(128);
    assertRefused(INVALID, () -> world.blueprint().key("k").spawn(2), "1 with a key");
  }

  @Test
  void aBlueprintSpawnsManyEqualEntities() {
    List<Entity> many = world.blueprint().set(new Hp(7)).set("name", "ant").spawn(37);
    assertThat(many)
        .hasSize(37)
        .isEqualTo(world.group("hp", "name").toList())
        .allSatisfy(
            ant -> {
              assertThat(world.get(ant, Hp.class)).isEqualTo(new Hp(7));
              assertThat(world.get(ant, "name")).isEqualTo("ant");
            });
    assertThat(world.blueprint().spawn(0)).isEmpty();
    assertRefused(INVALID, () -> world.blueprint().spawn(-1), "-1");
  }

  @Test
  void theLimitOnEntitiesCountsWaitingSpawns() {
    World small = World.builder().maxEntities(3).build();
    small.spawn();
    assertRefused(LIMIT, () -> small.blueprint().spawn(3), "may have 3");
    small
        .group()
        .each(
            entity -> {
              small.spawn();
              small.copy(entity);
              assertRefused(LIMIT, small::spawn, "has 3");
            });
    assertThat(small.group().toList()).extracting(Entity::id).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aCaptureLeavesOutTheDeadAndNeverChanges() {
    record Squad(Entity leader, List<Entity> members) {}
    Entity dead = world.spawn();
    Entity alive = world.blueprint().key("alive").spawn();
    Entity squad = world.spawn(new Squad(dead, List.of(dead, alive)), new Hp(1));
    world.despawn(dead);

    Capture capture = world.capture(List.of(squad), List.of("SQUAD"));
    assertThat(world.get(squad, Squad.class).leader()).isEqualTo(dead);
    world.despawn(squad);

    assertThat(capture.get(0).getOrNull(world.store(Squad.class)))
        .isEqualTo(new Squad(null, List.of(alive)));
    assertThat(capture.getTypes()).containsOnlyKeys("squad");
    assertThat(capture.keyOf(alive)).isEqualTo("alive");
  }

  @ParameterizedTest
  @ValueSource(ints = {65, 257, 1024})
  void manyComponentTypesWorkLikeFew(int count) {
    Blueprint blueprint = world.blueprint();
    IntStream.range(0, count - 1).forEach(i -> blueprint.set("c" + i, i));
    List<Entity> both = blueprint.spawn(2);
    String last = "c" + (count - 1);
    world.set(both.get(0), last, -1);
    world.remove(both.get(1), "c62");

    assertThat(world.group(last, "c62").toList()).containsExactly(both.get(0));
    assertThat(world.group("c0").without(last).toList()).containsExactly(both.get(1));
    assertThat(world.get(both.get(0), last)).isEqualTo(-1.0);
    assertThat(world.get(both.get(1), "c" + (count - 2))).isEqualTo(count - 2.0);
  }
}
