package dev.orrery.benchmarks.library;

import com.badlogic.ashley.core.Component;
import com.badlogic.ashley.core.ComponentMapper;
import com.badlogic.ashley.core.Engine;
import com.badlogic.ashley.core.Entity;
import com.badlogic.ashley.core.Family;
import com.badlogic.ashley.systems.IteratingSystem;
import java.util.Arrays;
import java.util.List;

/** Ashley: mappers and an iterating system. */
final class AshleyContender implements Contender {
  static final class Position implements Component {
    double x;
    double y;

    Position(double x, double y) {
      this.x = x;
      this.y = y;
    }
  }

  record Velocity(double x, double y) implements Component {}

  record Health(int points) implements Component {}

  record A() implements Component {}

  record B() implements Component {}

  record C() implements Component {}

  record D() implements Component {}

  record E() implements Component {}

  record F() implements Component {}

  private static final List<Component> TAGS =
      List.of(new A(), new B(), new C(), new D(), new E(), new F());
  private static final ComponentMapper<Position> POSITIONS = ComponentMapper.getFor(Position.class);
  private static final ComponentMapper<Velocity> VELOCITIES =
      ComponentMapper.getFor(Velocity.class);
  private static final ComponentMapper<Health> HEALTHS = ComponentMapper.getFor(Health.class);

  private static final class Movement extends IteratingSystem {
    Movement() {
      super(Family.all(Position.class, Velocity.class).get());
    }

    @Override
    protected void processEntity(Entity entity, float dt) {
      Position position = POSITIONS.get(entity);
      Velocity velocity = VELOCITIES.get(entity);
      position.x += velocity.x() * DT;
      position.y += velocity.y() * DT;
    }
  }

  private final Engine engine = new Engine();
  private final Movement movement = new Movement();
  private Entity[] handles;
  private Entity[] chosen = {};

  AshleyContender(int capacity) {
    engine.addSystem(movement);
    handles = new Entity[capacity];
  }

  @Override
  public void spawn(int[] slots) {
    for (int slot : slots) {
      Entity entity = engine.createEntity();
      entity.add(new Position(slot, 0)).add(new Velocity(Contender.speed(slot), 1));
      engine.addEntity(entity);
      handles[slot] = entity;
    }
  }

  @Override
  public void spawnScenery(int count) {
    for (int i = 0; i < count; i++) {
      engine.addEntity(engine.createEntity().add(new Position(0, 0)));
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
    engine.update((float) DT);
  }

  @Override
  public void despawnChosen() {
    for (Entity entity : chosen) {
      engine.removeEntity(entity);
    }
  }

  @Override
  public void despawnAll() {
    engine.removeAllEntities(movement.getFamily());
  }

  @Override
  public void addHealthToChosen() {
    for (int i = 0; i < chosen.length; i++) {
      chosen[i].add(new Health(i + 1));
    }
  }

  @Override
  public void removeHealthFromChosen() {
    for (Entity entity : chosen) {
      entity.remove(Health.class);
    }
  }

  @Override
  public double sumChosen() {
    double sum = 0;
    for (Entity entity : chosen) {
      Position position = POSITIONS.get(entity);
      sum += position.x + position.y;
    }
    return sum;
  }

  @Override
  public void survey(Census census) {
    for (Entity entity : movement.getEntities()) {
      int tags = 0;
      for (int bit = 0; bit < TAGS.size(); bit++) {
        tags |= entity.getComponent(TAGS.get(bit).getClass()) != null ? 1 << bit : 0;
      }
      Position position = POSITIONS.get(entity);
      int health = HEALTHS.has(entity) ? HEALTHS.get(entity).points() : 0;
      census.count(position.x, position.y, health, tags);
    }
  }

  @Override
  public void forgetHandles() {
    handles = new Entity[0];
  }
}
