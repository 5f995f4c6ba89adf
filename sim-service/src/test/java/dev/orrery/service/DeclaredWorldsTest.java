package dev.orrery.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class DeclaredWorldsTest {
  @TempDir private Path folder;

  @Test
  void aDeclaredWorldIsMadeOnceUnlessItIsToBeReplaced() throws IOException {
    Path spec =
        Files.writeString(folder.resolve("s.yaml"), "{paused: true, resources: {rainMm: 1}}");
    String[] settings = {
      "orrery.store.directory=" + folder.resolve("data"),
      "orrery.worlds.kept-one.spec=" + spec,
      "orrery.worlds.kept-one.resources.rainMm=2.5",
      "orrery.worlds.fresh.spec=example:epidemic",
      "orrery.worlds.fresh.paused=true",
      "orrery.worlds.fresh.seed=7",
      "orrery.worlds.fresh.replace=true"
    };
    for (int start = 1; start <= 2; start++) {
      try (TestServer server = new TestServer(settings)) {
        Client api = server.client();
        api.post("/api/worlds/kept-one/step").has("{tick: %s}", start);
        api.get("/api/worlds/kept-one/resources/rainMm").is("2.5");
        api.post("/api/worlds/fresh/step").has("{tick: 1, seed: 7, entityCount: 2000}");
      }
    }
  }

  @Test
  void aStoredWorldComesBackThoughLimitsOnRulesWereLowered() {
    String store = "orrery.store.directory=" + folder;
    try (TestServer server = new TestServer(store)) {
      server
          .client()
          .createWorld(
              "w",
              "resources: {n: 0}, rules: [{name: a, do: []}, {name: b, do: [{increase: {res.n: '((1 + 2))'}}]}]");
    }
    String[] lower = {
      store,
      "orrery.limits.rules=1",
      "orrery.limits.expression-length=5",
      "orrery.limits.expression-depth=1"
    };
    try (TestServer server = new TestServer(lower)) {
      server.client().post("/api/worlds/w/step").has("{tick: 1, error: null}");
      server.client().get("/api/worlds/w/resources/n").is("3");
      server.client().send("PUT", "/api/worlds/w/rules/c", "do: []").problem(422);
    }
  }

  @Test
  void aWrongSpecStopsTheStartWithItsPlace(CapturedOutput log) throws IOException {
    Path spec = Files.writeString(folder.resolve("s.yaml"), "components: {hp: itn}");
    assertThatThrownBy(() -> new TestServer("orrery.worlds.w.spec=file:" + spec).close())
        .isInstanceOf(RuntimeException.class);
    assertThat(log.getAll())
        .contains("FAILED TO START", "orrery.worlds.w", "at /components/hp", "'int'")
        .doesNotContain("\tat ");
  }
}
