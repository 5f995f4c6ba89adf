package dev.orrery.benchmarks.ticks;

import static dev.orrery.benchmarks.library.Contender.DT;

import dev.dominion.ecs.api.Composition;
import dev.dominion.ecs.api.Dominion;
import dev.dominion.ecs.api.Entity;
import dev.orrery.benchmarks.library.Contender;
import java.util.ArrayList;
import java.util.List;

/**
 * Dominion: prepared compositions. Its systems are plain code, and it has no command buffer, so
 * each gathers its entities before it changes them.
 */
final class DominionGame implements Game {
  static final class Position {
    double x;
    double y;

    Position(double x) {
      this.x = x;
    }
  }

  record Velocity(double x, double y) {}

  record Slot(int number) {}

  record Stunned() {}

  record Burn(int points) {}

  static {
    System.setProperty("dominion.show-banner", "false");
    System.setProperty("dominion.logging-level", "ERROR");
  }

  private final Script script;
  private final Dominion world = Dominion.create();
  private final Composition.Of3<Position, Velocity, Slot> mover =
      world.composition().of(Position.class, Velocity.class, Slot.class);
  private final Composition.ByAdding1AndRemoving<Stunned> stunning =
      world.composition().byAdding1AndRemoving(Stunned.class);
  private final Composition.ByAdding1AndRemoving<Burn> burning =
      world.composition().byAdding1AndRemoving(Burn.class);
  private final Composition.ByRemoving recovering;
  private final List<Entity> picked = new ArrayList<>();
  private int tick;

  DominionGame(Script script) {
    this.script = script;
    this.recovering =
        world
            .composition()
            .byRemoving(script.work() == Script.Work.TAG ? Stunned.class : Burn.class);
    for (int slot = 0; slot < script.entities(); slot++) {
      spawn(slot);
    }
  }

  private void spawn(int slot) {
    world.createPreparedEntity(
        mover.withValue(
            new Position(slot), new Velocity(Contender.speed(slot), 1), new Slot(slot)));
  }

  @Override
  public void tick() {
    Script.Picks picks = script.picksOf(++tick);
    for (var found : world.findCompositionsWith(Position.class, Velocity.class)) {
      found.comp1().x += found.comp2().x() * DT;
      found.comp1().y += found.comp2().y() * DT;
    }
    if (script.work() != Script.Work.RENEWAL) {
      picked.forEach(entity -> world.modifyEntity(recovering.withValue(entity)));
    }
    picked.clear();
    for (var found : world.findEntitiesWith(Slot.class)) {
      if (picks.has(found.comp().number())) {
        picked.add(found.entity());
      }
    }
    picked.forEach(this::change);
  }

  private void change(Entity entity) {
    switch (script.work()) {
      case TAG -> world.modifyEntity(stunning.withValue(entity, new Stunned()));
      case COMPONENT ->
          world.modifyEntity(
              burning.withValue(entity, new Burn(entity.get(Slot.class).number() + 1)));
      case RENEWAL -> {
        int slot = entity.get(Slot.class).number();
        world.deleteEntity(entity);
        spawn(slot);
      }
    }
  }

  @Override
  public void survey(Contender.Census census) {
    for (var found : world.findEntitiesWith(Position.class)) {
      Entity entity = found.entity();
      int points = entity.has(Burn.class) ? entity.get(Burn.class).points() : 0;
      census.count(found.comp().x, found.comp().y, points, entity.has(Stunned.class) ? 1 : 0);
    }
  }
}
