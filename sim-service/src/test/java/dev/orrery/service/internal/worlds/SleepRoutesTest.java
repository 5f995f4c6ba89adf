package dev.orrery.service.internal.worlds;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.TestServer;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SleepRoutesTest {
  @AutoClose
  private final TestServer server =
      new TestServer("orrery.store.sleep-after=1ms", "orrery.streams.heartbeat=100ms");

  private final Client api = server.client();

  private void awaitAsleep(String flags) {
    eventually(() -> api.get("/actuator/worlds").at("worlds").each("asleep").is(flags));
  }

  @Test
  void aSleepingWorldLeavesMemory() {
    Client world = api.createWorld("a", "entities: [{key: e}], probes: {answer: '42'}");
    WeakReference<Object> data;
    try (EventStream stream = world.stream("").started()) {
      world.spawn("{}");
      stream.only().is("add", "{}");
      world.post("/step");
      data = new WeakReference<>(server.bean(WorldRegistry.class).get("a").running().simulation());
    }

    awaitAsleep("[true]");

    eventually(
        () -> {
          System.gc();
          assertThat(data.get()).isNull();
        });
  }

  @Test
  void anIdleWorldKeepsItsMetersAndAStreamWakesIt() {
    Client world = api.createWorld("a", "entities: [{key: e}], probes: {answer: '42'}");
    awaitAsleep("[true]");
    assertThat(api.meter("orrery.worlds?tag=status:paused")).isOne();
    assertThat(api.meter("orrery.entities")).isOne();
    assertThat(api.meter("orrery.probe")).isEqualTo(42);
    try (EventStream stream = world.stream("").started()) {
      api.createWorld("b", "");
      awaitAsleep("[false, true]");
      long id = world.spawn("{}");
      stream.only().is("add", "{id: %s}", id);
    }
    awaitAsleep("[true, true]");
    world.keys("/entities?limit=1").is("[e]");
  }
}
