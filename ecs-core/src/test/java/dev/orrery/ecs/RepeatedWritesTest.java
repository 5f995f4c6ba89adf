package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.internal.values.Binding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Operations whose plan is known from the time before, or that nobody watches. */
class RepeatedWritesTest {
  record Position(double x, double y) {}

  record Label(String text, boolean shown) {}

  record Mixed(int count, float share, long total) {}

  record Frozen() {}

  record Follows(Entity leader) {}

  private final World world = World.builder().build();

  @Test
  void typedWritesDoWhatWritesByNameDo() {
    World named = World.builder().build();
    List<Class<?>> classes = List.of(Position.class, Label.class, Frozen.class, Mixed.class);
    classes.forEach(world::store);
    classes.forEach(named::store);
    Random random = new Random(1);
    List<Entity> living = new ArrayList<>();
    for (int step = 1; step <= 60_000; step++) {
      int kind = random.nextInt(classes.size());
      Object value =
          List.of(
                  new Position(step, -step),
                  new Label("l" + step, step % 3 == 0),
                  new Frozen(),
                  new Mixed(step, step / 2f, -step))
              .get(kind);
      Object plain = Binding.of(classes.get(kind)).toPlain(value);
      String name = world.store(classes.get(kind)).getName();
      int action = living.size() < 200 ? 0 : random.nextInt(6);
      int at = action == 0 ? 0 : random.nextInt(living.size());
      if (action == 0) {
        living.add(world.spawn(value));
        named.blueprint().set(name, plain).spawn();
      } else if (action == 1) {
        world.despawn(living.get(at));
        named.despawn(living.remove(at));
      } else if (action < 4) {
        world.set(living.get(at), value);
        named.set(living.get(at), name, plain);
      } else {
        world.remove(living.get(at), classes.get(kind));
        named.remove(living.get(at), name);
      }
      if (step % 1000 == 0) {
        assertThat(world.checksum()).as("step %d", step).isEqualTo(named.checksum());
        assertThat(orderOf(world)).isEqualTo(orderOf(named));
      }
    }
  }

  @Test
  void aRecordIsWrittenAfterItsComponentHasGainedFields() {
    Entity entity = world.spawn();
    world.set(entity, "position", Map.of("x", 1.0));
    world
        .getComponents()
        .declare("position", Type.struct(new TreeMap<>(Map.of("x", Type.FLOAT, "y", Type.FLOAT))));
    world.set(entity, new Position(1, 2));
    assertThat(world.get(entity, Position.class)).isEqualTo(new Position(1, 2));
  }

  @Test
  void anEqualJsonValueKeepsTheOrderOfItsMembersWhenTheRowMoves() {
    world.getComponents().declare("doc", Type.JSON);
    Map<String, Object> forwards = new TreeMap<>(Map.of("a", 1, "b", 2));
    Map<String, Object> backwards = new TreeMap<>(forwards).descendingMap();
    Entity entity = world.blueprint().set("doc", forwards).spawn();
    world.patch(entity, Map.of("doc", backwards, "seen", true));
    assertThat(world.get(entity, "doc")).hasToString("{a=1, b=2}");
  }

  private static List<Entity> orderOf(World world) {
    List<Entity> order = new ArrayList<>();
    world.group().each(order::add);
    return order;
  }

  @Test
  void rowsKeepTheirValuesWhileThousandsGoTheSameWay() {
    List<Entity> all = new ArrayList<>();
    for (int id = 1; id <= 6000; id++) {
      all.add(world.spawn(new Position(id, -id), new Mixed(id, id / 2f, -id)));
      world.set(all.get(id - 1), "stats", Map.of("hp", id));
    }
    Collections.shuffle(all, new Random(1));
    for (Entity entity : all) {
      world.set(entity, new Label("l" + entity.id(), entity.id() % 3 == 0));
      if (entity.equals(all.get(3000))) {
        world.patch(entity, Map.of("stats", Map.of("mana", 0)));
      }
    }
    all.subList(0, 4000).forEach(entity -> world.remove(entity, Position.class));
    all.subList(0, 2000).forEach(world::despawn);
    String before = world.checksum();
    failAtomically(world, () -> all.forEach(world::despawn));
    assertThat(world.checksum()).isEqualTo(before);
    for (int i = 2000; i < all.size(); i++) {
      Entity entity = all.get(i);
      int id = (int) entity.id();
      assertThat(world.getOrNull(entity, Position.class))
          .isEqualTo(i < 4000 ? null : new Position(id, -id));
      assertThat(world.get(entity, Mixed.class)).isEqualTo(new Mixed(id, id / 2f, -id));
      assertThat(world.get(entity, Label.class)).isEqualTo(new Label("l" + id, id % 3 == 0));
      assertThat(world.get(entity, "stats")).isEqualTo(Map.of("hp", (double) id, "mana", 0.0));
    }
  }

  @Test
  void aLargeSpaceFindsWhatAScanFinds() {
    Random random = new Random(1);
    Geometry geometry = Geometry.bounded(200, 200).wrapping();
    Space space = world.space("position", geometry);
    for (int i = 0; i < 40_000; i++) {
      world.spawn(new Position(random.nextDouble() * 200, random.nextDouble() * 200));
    }
    for (int y = 0; y <= 200; y += 2) {
      Vec2 centre = new Vec2(y, y);
      world.set(new Entity(y + 1), new Position(y, y));
      List<Entity> scanned = new ArrayList<>();
      world
          .query(Position.class)
          .eachWithEntity(
              (entity, p) -> {
                if (geometry.distance(centre, new Vec2(p.x(), p.y())) <= 2) {
                  scanned.add(entity);
                }
              });
      assertThat(space.within(centre, 2)).isNotEmpty().isEqualTo(scanned);
    }
  }

  @Test
  void aRepeatedSpawnIsCheckedLikeTheFirst() {
    World small = World.builder().maxEntities(2).build();
    small.spawn(new Position(0, 0), new Label("a", true));
    assertRefused(
        WorldException.Kind.INVALID,
        () -> small.spawn(new Position(0, 0), new Label(null, true)),
        "Label.text");
    assertThat(small.spawn(new Position(1, 1), new Label("b", true)).id()).isEqualTo(2);
    assertRefused(
        WorldException.Kind.LIMIT, () -> small.spawn(new Position(0, 0), new Label("c", true)));
  }

  @Test
  void aBlueprintFollowsItsValuesTheSchemaAndKeys() {
    Blueprint blueprint = world.blueprint().set("stats", Map.of("hp", 1));
    blueprint.spawn();
    blueprint.spawn();
    world.set(world.spawn(), "stats", Map.of("mana", 2));
    assertThat(world.get(blueprint.spawn(), "stats")).isEqualTo(Map.of("hp", 1.0, "mana", 0.0));
    assertThat(world.get(blueprint.set("speed", 3).spawn(), "speed")).isEqualTo(3.0);

    world.store(Follows.class);
    Blueprint follower = world.blueprint().set("follows", Map.of("leader", "boss"));
    for (int i = 0; i < 3; i++) {
      Entity boss = world.blueprint().key("boss").spawn();
      assertThat(world.get(follower.spawn(), Follows.class).leader()).isEqualTo(boss);
      world.despawn(boss);
    }
  }

  @Test
  void idsThatAFailedWriteTookAreFoundWhenTheyAreGivenAgain() {
    List<Entity> old = world.blueprint().set(new Frozen()).spawn(100);
    failAtomically(
        world,
        () -> {
          world.blueprint().spawn(100);
          world.despawn(old.get(5));
          for (int i = 0; i < 5000; i++) {
            world.despawn(world.spawn());
          }
        });
    List<Entity> young = world.blueprint().set(new Position(1, 2)).spawn(5000);
    assertThat(young.get(0).id()).isEqualTo(101);
    assertThat(old).allMatch(entity -> world.contains(entity, Frozen.class));
    assertThat(young).allMatch(entity -> world.contains(entity, Position.class));
    assertThat(world.getEntityCount()).isEqualTo(5100);
  }

  @Test
  void despawnAllFreesKeysAndTellsWhoeverWatches() {
    Entity keyed = world.blueprint().key("tank").set(new Position(0, 0)).spawn();
    Entity watched = world.spawn(new Position(0, 0), new Frozen());
    Entity other = world.spawn(new Label("stays", true));
    List<Entity> heard = new ArrayList<>();
    world.observe(Frozen.class).onRemove((entity, old) -> heard.add(entity));
    Query1<Position> placed = world.query(Position.class);
    failAtomically(world, placed::despawnAll);
    assertThat(placed.toList()).containsExactly(keyed, watched);

    placed.despawnAll();
    world.flush();
    assertThat(heard).containsExactly(watched);
    assertThat(world.find("tank")).isNull();
    assertThat(world.contains(keyed)).isFalse();
    assertThat(placed.toList()).isEmpty();
    assertThat(world.group().toList()).containsExactly(other);

    world.group().despawnAll();
    assertThat(world.contains(other)).isFalse();
    assertThat(world.contains(world.spawn())).isTrue();
  }

  @Test
  void despawnAllTakesFamiliesAndWaitsInASystem() {
    World tied =
        World.builder()
            .module(
                Snapshots.module(
                    "ties",
                    1,
                    installation ->
                        installation
                            .declare(Follows.class)
                            .reference("leader", Reference.Option.DIES_WITH_TARGET)))
            .build();
    Query1<Frozen> frozen = tied.query(Frozen.class);
    tied.spawn(new Follows(tied.spawn(new Frozen())));
    frozen.despawnAll();
    assertThat(tied.getEntityCount()).isZero();

    tied.spawn(new Frozen());
    tied.addSystem(
        "thaw",
        tick -> {
          frozen.despawnAll();
          assertThat(frozen.count()).isEqualTo(1);
        });
    tied.tick();
    assertThat(tied.getEntityCount()).isZero();
  }

  @Test
  void readingLeavesNoTrace() {
    Entity entity = world.spawn(new Position(1, 2));
    assertThat(world.reading(() -> world.getOrNull(entity, Label.class) == null)).isTrue();
    assertThat(world.getComponents().getTypes()).containsOnlyKeys("position");
    List<Runnable> writes =
        List.of(
            world::spawn,
            () -> world.set(entity, new Position(0, 0)),
            () -> world.observe("position").onAdd(change -> {}),
            () -> world.onEmit(events -> {}),
            () -> world.addSystem("idle", tick -> {}));
    for (Runnable write : writes) {
      assertThatThrownBy(
              () ->
                  world.reading(
                      () -> {
                        write.run();
                        return 0;
                      }))
          .hasMessageContaining("this is a read");
    }
    assertThat(world.spawn().id()).isEqualTo(2);
  }
}
