package dev.orrery.service;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import dev.orrery.service.testing.TestServer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ParallelCallsTest {
  record Load(double kilos) {}

  private final Set<String> refusedOn = ConcurrentHashMap.newKeySet();
  private WorldHandle handle;

  private final class Calling implements WorldModule {
    @Override
    public String getName() {
      return "calling";
    }

    @Override
    public void install(Installation installation) {
      var loads = installation.getWorld().query(Load.class).parallel();
      installation
          .getWorld()
          .addSystem(
              "call",
              tick ->
                  loads.each(
                      load -> {
                        assertThatThrownBy(() -> handle.read(World::getTick))
                            .hasMessageContaining("might wait for itself");
                        refusedOn.add(Thread.currentThread().getName());
                      }));
    }
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aThreadThatHelpsASystemCannotWaitForAWorld() {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "One core has no helpers");
    try (TestServer server = new TestServer(new Calling())) {
      handle =
          server
              .bean(Orrery.class)
              .create(
                  "{name: w, paused: true, modules: [calling], entities: [{count: 10000, components: {load: {}}}]}");
      eventually(
          () -> {
            handle.step(1);
            assertThat(refusedOn).anyMatch(thread -> thread.startsWith("orrery-helper-"));
          });
    }
  }
}
