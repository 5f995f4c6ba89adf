package dev.orrery.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.Space;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.hierarchy.HierarchyModule;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The snippets of the pages on the library, hierarchy, snapshots and space. */
class PagesTest {
  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  record Frozen() {}

  record Sheep() {}

  @Test
  void queriesSystemsAndObservers() {
    List<String> log = new ArrayList<>();
    World world = World.builder().dt(1.0 / 60).seed(7).module(new HierarchyModule()).build();
    world.spawn(new Position(0, 0), new Velocity(1, 0));
    world.spawn(new Position(9, 0), new Velocity(1, 0), new Frozen());
    Entity orc = world.blueprint().set("hp", 1).set("enemy", true).spawn();
    var moving = world.query(Position.class, Velocity.class).without(Frozen.class);
    Registration watch =
        world
            .observe(Position.class)
            .onChange((entity, position, old) -> log.add(old.x() + " to " + position.x()));
    world.observe("hp", "enemy").onRemove(change -> log.add(change.getEntity() + " fell"));
    world.addSystem("move", tick -> moving.update((p, v) -> new Position(p.x() + v.x(), p.y())));

    world
        .addSystem("combat", tick -> world.despawn(orc))
        .after("move")
        .runIf(tick -> tick.number() % 2 == 0);
    world.tick();

    assertThat(log).containsExactly("0.0 to 1.0");
    watch.close();
    world.tick();
    assertThat(log).containsExactly("0.0 to 1.0", "entity 3 fell");
  }

  @Test
  void aTreeIsBuiltSavedAndRestored() {
    World world = World.builder().module(new HierarchyModule()).build();
    Hierarchy hierarchy = Hierarchy.of(world);
    Entity tank = world.spawn();
    Entity turret = world.spawn();
    hierarchy.setParent(turret, tank);

    var out = new ByteArrayOutputStream();
    world.flush();
    Snapshot snapshot = world.snapshot();
    snapshot.writeTo(out);

    var in = new ByteArrayInputStream(out.toByteArray());
    Snapshot saved = Snapshot.read(in);
    World copy = World.builder().module(new HierarchyModule()).restore(saved);
    boolean same = copy.checksum().equals(world.checksum());
    assertThat(same).isTrue();
    assertThat(Hierarchy.of(copy).children(tank)).containsExactly(turret);
  }

  @Test
  void aSpaceFindsWhatIsNear() {
    World world = World.builder().build();
    Entity wolf = world.spawn(new Position(1, 1));
    world.spawn(new Position(10, 1), new Sheep());
    Entity acrossTheEdge = world.spawn(new Position(144, 1), new Sheep());

    Space space = world.space("position", Geometry.bounded(150, 150).wrapping());

    List<Entity> hit = space.within(new Vec2(0, 0), 5);
    Space flock = space.among(world.query(Sheep.class));
    Entity prey = flock.nearest(wolf);

    assertThat(hit).containsExactly(wolf);
    assertThat(prey).isEqualTo(acrossTheEdge);
  }
}
