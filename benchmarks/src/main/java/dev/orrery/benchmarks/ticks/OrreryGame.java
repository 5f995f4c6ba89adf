package dev.orrery.benchmarks.ticks;

import static dev.orrery.benchmarks.library.Contender.DT;

import dev.orrery.benchmarks.library.Contender;
import dev.orrery.ecs.Query1;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.HierarchyModule;

/** Orrery: records, queries and stores, in a world with the hierarchy module. */
final class OrreryGame implements Game {
  record Position(double x, double y) {}

  record Velocity(double x, double y) {}

  record Slot(int number) {}

  record Stunned() {}

  record Burn(int points) {}

  private final World world = World.builder().threads(1).module(new HierarchyModule()).build();
  private final Store<Stunned> stuns = world.store(Stunned.class);
  private final Store<Burn> burns = world.store(Burn.class);
  private final Query1<Slot> all = world.query(Slot.class);

  OrreryGame(Script script) {
    for (int slot = 0; slot < script.entities(); slot++) {
      spawn(slot);
    }
    var moving = world.query(Position.class, Velocity.class);
    world.addSystem(
        "move",
        tick -> moving.update((p, v) -> new Position(p.x() + v.x() * DT, p.y() + v.y() * DT)));
    switch (script.work()) {
      case TAG -> addStunning(script);
      case COMPONENT -> addBurning(script);
      case RENEWAL -> addRenewal(script);
    }
  }

  private void spawn(int slot) {
    world.spawn(new Position(slot, 0), new Velocity(Contender.speed(slot), 1), new Slot(slot));
  }

  private void addStunning(Script script) {
    var stunned = world.group("stunned");
    world.addSystem("recover", tick -> stunned.each(stuns::remove));
    world.addSystem(
        "stun",
        tick -> {
          Script.Picks picks = script.picksOf(tick.number());
          all.eachWithEntity(
              (entity, slot) -> {
                if (picks.has(slot.number())) {
                  stuns.set(entity, new Stunned());
                }
              });
        });
  }

  private void addBurning(Script script) {
    var burning = world.group("burn");
    world.addSystem("heal", tick -> burning.each(burns::remove));
    world.addSystem(
        "burn",
        tick -> {
          Script.Picks picks = script.picksOf(tick.number());
          all.eachWithEntity(
              (entity, slot) -> {
                if (picks.has(slot.number())) {
                  burns.set(entity, new Burn(slot.number() + 1));
                }
              });
        });
  }

  private void addRenewal(Script script) {
    world.addSystem(
        "renew",
        tick -> {
          Script.Picks picks = script.picksOf(tick.number());
          all.eachWithEntity(
              (entity, slot) -> {
                if (picks.has(slot.number())) {
                  world.despawn(entity);
                  spawn(slot.number());
                }
              });
        });
  }

  @Override
  public void tick() {
    world.tick();
  }

  @Override
  public void survey(Contender.Census census) {
    world
        .query(Position.class)
        .eachWithEntity(
            (entity, position) -> {
              Burn burn = burns.getOrNull(entity);
              census.count(
                  position.x(),
                  position.y(),
                  burn == null ? 0 : burn.points(),
                  stuns.contains(entity) ? 1 : 0);
            });
  }
}
