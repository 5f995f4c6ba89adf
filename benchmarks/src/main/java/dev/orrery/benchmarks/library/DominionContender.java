package dev.orrery.benchmarks.library;

import dev.dominion.ecs.api.Composition;
import dev.dominion.ecs.api.Dominion;
import dev.dominion.ecs.api.Entity;
import java.util.Arrays;
import java.util.List;

/** Dominion: prepared compositions, and a search that leaves out the entities. */
final class DominionContender implements Contender {
  static final class Position {
    double x;
    double y;

    Position(double x, double y) {
      this.x = x;
      this.y = y;
    }
  }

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

  static {
    System.setProperty("dominion.show-banner", "false");
    System.setProperty("dominion.logging-level", "ERROR");
  }

  private final Dominion world = Dominion.create();
  private final Composition.Of2<Position, Velocity> mover =
      world.composition().of(Position.class, Velocity.class);
  private Entity[] handles;
  private Entity[] chosen = {};

  DominionContender(int capacity) {
    handles = new Entity[capacity];
  }

  @Override
  public void spawn(int[] slots) {
    for (int slot : slots) {
      handles[slot] =
          world.createPreparedEntity(
              mover.withValue(new Position(slot, 0), new Velocity(Contender.speed(slot), 1)));
    }
  }

  @Override
  public void spawnScenery(int count) {
    for (int i = 0; i < count; i++) {
      world.createEntity(new Position(0, 0));
    }
  }

  @Override
  public void tagAll() {
    for (int slot = 0; slot < handles.length; slot++) {
      for (int bit = 0; bit < TAGS.size(); bit++) {
        if (((slot >> bit) & 1) != 0) {
          handles[slot].add(TAGS.get(bit));
        }
      }
    }
  }

  @Override
  public void choose(int[] slots) {
    chosen = Arrays.stream(slots).mapToObj(slot -> handles[slot]).toArray(Entity[]::new);
  }

  @Override
  public void move() {
    for (var found : world.findCompositionsWith(Position.class, Velocity.class)) {
      Position position = found.comp1();
      Velocity velocity = found.comp2();
      position.x += velocity.x() * DT;
      position.y += velocity.y() * DT;
    }
  }

  @Override
  public void despawnChosen() {
    for (Entity entity : chosen) {
      world.deleteEntity(entity);
    }
  }

  @Override
  public void despawnAll() {
    for (Entity entity : handles) {
      world.deleteEntity(entity);
    }
  }

  @Override
  public void addHealthToChosen() {
    var adding = world.composition().byAdding1AndRemoving(Health.class);
    for (int i = 0; i < chosen.length; i++) {
      world.modifyEntity(adding.withValue(chosen[i], new Health(i + 1)));
    }
  }

  @Override
  public void removeHealthFromChosen() {
    var removing = world.composition().byRemoving(Health.class);
    for (Entity entity : chosen) {
      world.modifyEntity(removing.withValue(entity));
    }
  }

  @Override
  public double sumChosen() {
    double sum = 0;
    for (Entity entity : chosen) {
      Position position = entity.get(Position.class);
      sum += position.x + position.y;
    }
    return sum;
  }

  @Override
  public void survey(Census census) {
    for (var found : world.findEntitiesWith(Position.class, Velocity.class)) {
      Entity entity = found.entity();
      int tags = 0;
      for (int bit = 0; bit < TAGS.size(); bit++) {
        tags |= entity.has(TAGS.get(bit).getClass()) ? 1 << bit : 0;
      }
      int health = entity.has(Health.class) ? entity.get(Health.class).points() : 0;
      census.count(found.comp1().x, found.comp1().y, health, tags);
    }
  }

  @Override
  public void forgetHandles() {
    handles = new Entity[0];
  }

  @Override
  public void close() {
    world.close();
  }
}
