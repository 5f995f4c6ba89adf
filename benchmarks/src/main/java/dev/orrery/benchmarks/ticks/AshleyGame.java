package dev.orrery.benchmarks.ticks;

import static dev.orrery.benchmarks.library.Contender.DT;

import com.badlogic.ashley.core.Component;
import com.badlogic.ashley.core.ComponentMapper;
import com.badlogic.ashley.core.Engine;
import com.badlogic.ashley.core.Entity;
import com.badlogic.ashley.core.Family;
import com.badlogic.ashley.systems.IteratingSystem;
import dev.orrery.benchmarks.library.Contender;

/**
 * Ashley: mappers and iterating systems. It searches a list for each entity that leaves a family,
 * so this game has no family of the picked, and cannot renew entities.
 */
final class AshleyGame implements Game {
  static final class Position implements Component {
    double x;
    double y;
  }

  record Velocity(double x, double y) implements Component {}

  record Slot(int number) implements Component {}

  record Stunned() implements Component {}

  record Burn(int points) implements Component {}

  private static final ComponentMapper<Position> POSITIONS = ComponentMapper.getFor(Position.class);
  private static final ComponentMapper<Velocity> VELOCITIES =
      ComponentMapper.getFor(Velocity.class);
  private static final ComponentMapper<Slot> SLOTS = ComponentMapper.getFor(Slot.class);
  private static final ComponentMapper<Stunned> STUNS = ComponentMapper.getFor(Stunned.class);
  private static final ComponentMapper<Burn> BURNS = ComponentMapper.getFor(Burn.class);

  private static final class Movement extends IteratingSystem {
    Movement() {
      super(Family.all(Position.class, Velocity.class).get());
    }

    @Override
    protected void processEntity(Entity entity, float dt) {
      POSITIONS.get(entity).x += VELOCITIES.get(entity).x() * DT;
      POSITIONS.get(entity).y += VELOCITIES.get(entity).y() * DT;
    }
  }

  private final class Picking extends IteratingSystem {
    Picking() {
      super(Family.all(Slot.class).get(), 1);
    }

    @Override
    protected void processEntity(Entity entity, float dt) {
      boolean tags = script.work() == Script.Work.TAG;
      if (tags && STUNS.has(entity)) {
        entity.remove(Stunned.class);
      } else if (!tags && BURNS.has(entity)) {
        entity.remove(Burn.class);
      }
      int slot = SLOTS.get(entity).number();
      if (picks.has(slot)) {
        entity.add(tags ? new Stunned() : new Burn(slot + 1));
      }
    }
  }

  private final Script script;
  private final Engine engine = new Engine();
  private Script.Picks picks;
  private int tick;

  AshleyGame(Script script) {
    if (script.work() == Script.Work.RENEWAL) {
      throw new IllegalArgumentException("Ashley would take hours to renew entities.");
    }
    this.script = script;
    this.picks = script.picksOf(0);
    engine.addSystem(new Movement());
    engine.addSystem(new Picking());
    for (int slot = 0; slot < script.entities(); slot++) {
      Position position = new Position();
      position.x = slot;
      engine.addEntity(
          engine
              .createEntity()
              .add(position)
              .add(new Velocity(Contender.speed(slot), 1))
              .add(new Slot(slot)));
    }
  }

  @Override
  public void tick() {
    picks = script.picksOf(++tick);
    engine.update((float) DT);
  }

  @Override
  public void survey(Contender.Census census) {
    for (Entity entity : engine.getEntities()) {
      Position position = POSITIONS.get(entity);
      int points = BURNS.has(entity) ? BURNS.get(entity).points() : 0;
      census.count(position.x, position.y, points, STUNS.has(entity) ? 1 : 0);
    }
  }
}
