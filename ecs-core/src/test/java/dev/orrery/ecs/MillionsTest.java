package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class MillionsTest {
  record Position(double x, double y) {}

  private static long heapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  @Test
  void theHeapReturnsAfterAHundredWavesOfAMillion() {
    World world = World.builder().build();
    Group all = world.group("position");
    world.addSystem("reap", tick -> all.each(world::despawn));
    long before = heapBytes();
    for (int wave = 0; wave < 100; wave++) {
      world.blueprint().set(new Position(0, 0)).spawn(1_000_000);
      world.tick();
    }
    // The ids of one wave alone take 8 MB.
    assertThat(heapBytes() - before).isLessThan(2_000_000);
    assertThat(world.spawn().id()).isEqualTo(100_000_001);
  }
}
