package dev.orrery.service.internal.app;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.service.internal.worlds.WorldRegistry;
import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.TestServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShutdownTest {
  private static final Pattern READY = Pattern.compile("ready at http://127.0.0.1:(\\d+)/");

  @Test
  void sigtermClosesStreamsAndEndsTheProcessQuietly(@TempDir Path folder) throws IOException {
    assumeTrue(File.separatorChar == '/', "Windows has no SIGTERM");
    try (Child service = Child.java(folder, OrreryApplication.class.getName(), "--server.port=0")) {
      eventually(() -> assertThat(service.output()).containsPattern(READY));
      int port =
          Integer.parseInt(
              READY.matcher(service.output()).results().findFirst().orElseThrow().group(1));
      Client world = new Client(port, "").createWorld("w", "tickRate: 1000");
      world.post("/resume");
      try (EventStream stream = world.stream("").started()) {
        service.terminate();
        stream.next().is("closed", "{reason: shutdown}");
        assertThat(stream.next()).isNull();
      }
      assertThat(service.awaitExit()).isEqualTo(128 + 15);
      assertThat(service.output()).doesNotContain("\tat ", "ERROR", " WARN ");
    }
  }

  @Test
  void aStepUnderWayAndLaterRequestsAreToldToTryAgain() {
    try (TestServer server = new TestServer()) {
      Client world =
          server
              .client()
              .createWorld(
                  "w",
                  "modules: [motion], entities: [{count: 100000, components: {position: [0, 0], velocity: [1, 0]}}]");
      var step = CompletableFuture.supplyAsync(() -> world.send("POST", "/step?ticks=10000000"));
      eventually(() -> world.get("").has("{status: stepping}"));
      server.bean(WorldRegistry.class).stop();
      for (Response refused : List.of(step.join(), world.send("GET", "/entities"))) {
        refused.problem(503);
        assertThat(refused.header("Retry-After")).isEqualTo("1");
      }
    }
  }
}
