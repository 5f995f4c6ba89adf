package dev.orrery.benchmarks.library;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Query2;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.HierarchyModule;
import java.util.Arrays;
import java.util.List;

/**
 * Records, a query and typed handles, in a world with the hierarchy module. An entity is kept as
 * its id.
 */
public final class OrreryContender implements Contender {
  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  record Health(int points) {}

  record A() {}

  record B() {}

  record C() {}

  record D() {}

  record E() {}

  record F() {}

  private static final List<Object> TAGS =
      List.of(new A(), new B(), new C(), new D(), new E(), new F());

  private final World world =
      World.builder().dt(DT).threads(1).module(new HierarchyModule()).build();
  private final Store<Position> positions = world.store(Position.class);
  private final Store<Health> healths = world.store(Health.class);
  private final Query2<Position, Velocity> moving = world.query(Position.class, Velocity.class);
  private long[] handles;
  private long[] chosen = {};

  /** An empty world with room for this many. */
  public OrreryContender(int capacity) {
    handles = new long[capacity];
    world.blueprint().set(new Position(0, 0)).set(new Velocity(0, 0)).reserve(capacity);
    world.addSystem(
        "move",
        tick -> {
          double dt = tick.dt();
          moving.update((p, v) -> new Position(p.x() + v.x() * dt, p.y() + v.y() * dt));
        });
  }

  @Override
  public void spawn(int[] slots) {
    for (int slot : slots) {
      handles[slot] =
          world.spawn(new Position(slot, 0), new Velocity(Contender.speed(slot), 1)).id();
    }
  }

  /** Fills all slots of an empty world at once, and then gives each entity its own values. */
  public void spawnInBulk() {
    long first =
        world
            .blueprint()
            .set(new Position(0, 0))
            .set(new Velocity(0, 1))
            .spawn(handles.length)
            .get(0)
            .id();
    moving.chunks(
        chunk -> {
          double[] x = chunk.writeDoubles("position.x");
          double[] speed = chunk.writeDoubles("velocity.x");
          for (int i = chunk.getOffset(); i < chunk.getEnd(); i++) {
            long id = chunk.entity(i).id();
            int slot = (int) (id - first);
            handles[slot] = id;
            x[i] = slot;
            speed[i] = Contender.speed(slot);
          }
        });
  }

  @Override
  public void spawnScenery(int count) {
    world.blueprint().set(new Position(0, 0)).spawn(count);
  }

  @Override
  public void tagAll() {
    for (int slot = 0; slot < handles.length; slot++) {
      for (int bit = 0; bit < TAGS.size(); bit++) {
        if (((slot >> bit) & 1) != 0) {
          world.set(new Entity(handles[slot]), TAGS.get(bit));
        }
      }
    }
  }

  @Override
  public void choose(int[] slots) {
    chosen = Arrays.stream(slots).mapToLong(slot -> handles[slot]).toArray();
  }

  @Override
  public void move() {
    world.tick();
  }

  @Override
  public void despawnChosen() {
    for (long id : chosen) {
      world.despawn(new Entity(id));
    }
    world.flush();
  }

  @Override
  public void despawnAll() {
    moving.despawnAll();
    world.flush();
  }

  @Override
  public void addHealthToChosen() {
    for (int i = 0; i < chosen.length; i++) {
      healths.set(new Entity(chosen[i]), new Health(i + 1));
    }
  }

  @Override
  public void removeHealthFromChosen() {
    for (long id : chosen) {
      healths.remove(new Entity(id));
    }
  }

  @Override
  public double sumChosen() {
    double sum = 0;
    for (long id : chosen) {
      Position position = positions.get(new Entity(id));
      sum += position.x() + position.y();
    }
    return sum;
  }

  @Override
  public void survey(Census census) {
    moving.eachWithEntity(
        (entity, position, velocity) -> {
          int tags = 0;
          for (int bit = 0; bit < TAGS.size(); bit++) {
            tags |= world.contains(entity, TAGS.get(bit).getClass()) ? 1 << bit : 0;
          }
          Health health = healths.getOrNull(entity);
          census.count(position.x(), position.y(), health == null ? 0 : health.points(), tags);
        });
  }

  @Override
  public void forgetHandles() {
    handles = new long[0];
  }
}
