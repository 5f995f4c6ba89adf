package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One pass along each main path. */
class WorldTest {
  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  record Hp(int value) {}

  record Label(String text, List<Hp> history, Entity owner) {}

  private final World world = World.builder().dt(0.5).build();

  @Test
  void typedAndNamedComponentsAreOneThing() {
    Entity tank = world.blueprint().key("tank").set(new Position(1, 2)).set("speed", 4).spawn();
    world.set(tank, "hp", Map.of("value", 3.0));
    world.set(tank, new Label("a", List.of(new Hp(1)), tank));

    assertThat(world.get(tank, "position")).isEqualTo(new Vec2(1, 2));
    assertThat(world.get(tank, "speed")).isEqualTo(4.0);
    assertThat(world.get(tank, Label.class)).isEqualTo(new Label("a", List.of(new Hp(1)), tank));
    world.set(tank, "position", List.of(3, 4));
    assertThat(world.get(world.entity("tank"), Position.class)).isEqualTo(new Position(3, 4));
  }

  @Test
  void aSystemMovesAndAnObserverHearsOfIt() {
    Entity tank = world.spawn(new Position(100, 200), new Velocity(10, 0));
    var moving = world.query(Position.class, Velocity.class);
    world.addSystem(
        "move",
        tick ->
            moving.update(
                (p, v) -> new Position(p.x() + v.x() * tick.dt(), p.y() + v.y() * tick.dt())));
    List<Object> told = new ArrayList<>();
    world.observe(Position.class).onChange((e, now, old) -> told.addAll(List.of(e, now, old)));

    world.tick();

    assertThat(told).containsExactly(tank, new Position(105, 200), new Position(100, 200));
  }

  @Test
  void everyShapeOfLoopRuns() {
    Entity one = world.spawn(new Hp(1), new Position(2, 0));
    var query = world.query(Hp.class, Position.class);
    List<Object> seen = new ArrayList<>();

    query.update((hp, p) -> new Hp(hp.value() + (int) p.x()));
    query.updateWithEntity((e, hp, p) -> new Hp(hp.value() + (int) e.id()));
    query.chunks(chunk -> chunk.writeInts("hp.value")[chunk.getOffset()]++);
    query.each((hp, p) -> seen.add(hp));
    query.eachWithEntity((e, hp, p) -> seen.add(e));
    world.group("hp").each(seen::add);

    assertThat(seen).containsExactly(new Hp(5), one, one);
    assertThat(query.find((hp, p) -> hp.value() == 5)).isEqualTo(one);
  }

  @Test
  void aFailedAtomicWriteIsUndone() {
    Entity one = world.spawn(new Hp(1));

    assertThatThrownBy(
            () ->
                world.atomically(
                    () -> {
                      world.query(Hp.class).update(hp -> new Hp(2));
                      world.set(one, "speed", 4);
                      world.spawn(new Hp(3));
                      world.despawn(one);
                      return world.entity("nobody");
                    }))
        .isInstanceOf(WorldException.class);

    assertThat(world.capture(world.group().toList())).hasToString("[entity 1 {hp={value=1}}]");
    assertThat(world.spawn()).isEqualTo(new Entity(2));
  }

  @Test
  void aModuleTiesEntitiesTogether() {
    List<Entity> written = new ArrayList<>();
    WorldModule module =
        new WorldModule() {
          @Override
          public String getName() {
            return "tree";
          }

          @Override
          public void install(Installation installation) {
            installation
                .declare("parent", Entity.class)
                .onWrite((entity, parent, old) -> written.add(entity))
                .reference(
                    "", Reference.Option.DIES_WITH_TARGET, Reference.Option.COPIED_WITH_TARGET);
          }
        };
    World tree = World.builder().module(module).build();
    Entity root = tree.spawn(new Hp(1));
    Entity child = tree.blueprint().set("parent", root).spawn();

    List<Entity> copies = tree.family(tree.copy(root));
    tree.despawn(root);

    assertThat(tree.group().toList()).hasSize(2).isEqualTo(copies);
    assertThat(tree.get(copies.get(1), "parent")).isEqualTo(copies.get(0));
    assertThat(written).containsExactly(child, copies.get(1));
  }
}
