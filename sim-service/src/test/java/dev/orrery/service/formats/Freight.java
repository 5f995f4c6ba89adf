package dev.orrery.service.formats;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import java.math.BigDecimal;
import java.util.List;

/**
 * The module {@code freight}, which puts into the fixtures what only Java code can. Their journals
 * replay through it, so what it does must stay as it is.
 *
 * @param making whether to switch a system off. Otherwise only a snapshot can have done that
 * @param gate runs in the second tick of a world whose seed is 99
 */
record Freight(boolean making, Runnable gate) implements WorldModule {
  enum Grade {
    BULK,
    FRAGILE
  }

  record Stop(Vec2 at, Grade grade, Entity agent) {}

  record Cargo(
      byte deck, short row, char mark, int count, float mass, Grade grade, List<Stop> stops) {}

  @Override
  public String getName() {
    return "freight";
  }

  @Override
  public int getVersion() {
    return 3;
  }

  @Override
  public void install(Installation installation) {
    World world = installation.getWorld();
    installation.declare(Cargo.class);
    installation.declare("crane", StringBuilder.class);
    world.addSystem("launch", tick -> launch(world)).runIf(tick -> tick.number() == 1);
    world.addSystem("strike", tick -> world.spawn()).setEnabled(!making);
    world.addSystem(
        "customs",
        tick -> {
          if (tick.number() == 2 && world.getSeed() == 13) {
            throw new IllegalStateException("Contraband");
          }
          if (tick.number() == 2 && world.getSeed() == 99) {
            gate.run();
          }
        });
  }

  private static void launch(World world) {
    world.getResources().set("tariffs", List.of(new BigDecimal("1.50")));
    Entity wreck = world.spawn();
    world.despawn(wreck);
    // This command is skipped, which the world counts.
    world.set(wreck, "name", "wreck");
  }
}
