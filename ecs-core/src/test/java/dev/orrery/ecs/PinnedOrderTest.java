package dev.orrery.ecs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Rows lie in the order that release 1.0.0 gave them. A Java system draws and spawns in the order
 * of iteration, so a journal of that release replays only while this holds.
 */
class PinnedOrderTest {
  record Hp(int value) {}

  record Label(String text) {}

  record Position(double x, float y) {}

  record Frozen() {}

  private final World world = World.builder().module(new Parents()).build();
  private final List<Entity> known = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({"1, ee9bde2d", "2, 8f34f3f1", "3, 18d93d14", "4, 1d3240"})
  void aSeededProgramVisitsItsEntitiesInTheSameOrder(int seed, String pinned) {
    assertThat(run(seed)).isEqualTo(pinned);
  }

  /** Odd seeds have an observer and families, and so take other ways through the kernel. */
  private String run(int seed) {
    Random random = new Random(seed);
    CRC32 digest = new CRC32();
    if (seed % 2 == 1) {
      world.observe("hp").onAny(change -> digest.update((int) change.getEntity().id()));
    }
    Runnable step = () -> step(random, seed % 2 == 1);
    world.addSystem("first", tick -> step.run());
    world.addSystem("second", tick -> List.of(step, step, step).forEach(Runnable::run));
    for (int tick = 0; tick < 150; tick++) {
      known.addAll(world.blueprint().set(new Hp(tick)).spawn(random.nextInt(100)));
      step.run();
      world.tick();
      world.group().each(entity -> digest.update((int) entity.id()));
      digest.update(world.checksum().getBytes(UTF_8));
    }
    return Long.toHexString(digest.getValue());
  }

  /** Does one kind of change to a stretch of entities, as a system would. */
  private void step(Random random, boolean families) {
    int kind = random.nextInt(families ? 12 : 11);
    int oneIn = 1 + random.nextInt(6);
    if (kind == 0) {
      world.query(Frozen.class).with(Label.class).despawnAll();
    } else if (random.nextBoolean()) {
      world.group("hp").each(entity -> change(entity, random.nextInt(oneIn) == 0 ? kind : 0));
    } else {
      for (int i = 0; i < 100 && !known.isEmpty(); i++) {
        Entity entity = known.get(random.nextInt(known.size()));
        change(entity, world.contains(entity) ? kind : 0);
      }
    }
  }

  private void change(Entity entity, int kind) {
    switch (kind) {
      case 1 -> world.set(entity, new Frozen());
      case 2 -> world.remove(entity, Frozen.class);
      case 3 -> world.set(entity, new Label("l" + entity.id()));
      case 4 -> world.set(entity, new Position((double) entity.id(), 1));
      case 5 -> world.remove(entity, Position.class);
      case 6 -> world.despawn(entity);
      case 7 -> {
        world.despawn(entity);
        known.add(world.spawn(new Hp((int) entity.id()), new Position(0, 0)));
      }
      case 8 -> {
        world.set(entity, new Frozen());
        world.set(entity, new Position(2, 2));
      }
      case 9 -> {
        known.add(world.spawn(new Label("new")));
        world.set(known.get(known.size() - 1), new Hp(1));
        world.despawn(entity);
      }
      case 10 -> world.set(entity, "speed", entity.id());
      case 11 -> world.blueprint().set("parent", entity).set(new Frozen()).spawn();
      default -> {}
    }
  }
}
