package dev.orrery.service.internal.past;

import static dev.orrery.service.testing.Waiting.eventually;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.TestServer;
import dev.orrery.service.testing.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The twin of {@code samples/twin}, at the size of a real plant. */
class SampleTwinTest {
  private static final String TOKEN = "writing-1b6e0d4f9a7c3852";
  private static final int ASSETS = 50_000;

  private static String assets() {
    StringBuilder csv = new StringBuilder("key,parent,sensor.limit\n");
    for (int i = 0; i < ASSETS; i++) {
      csv.append(
          i < 10
              ? "a%d,,\n".formatted(i)
              : "a%d,a%d,%s\n".formatted(i, i < 500 ? i % 10 : 10 + i % 490, i < 500 ? "" : "90"));
    }
    return csv.toString();
  }

  @Test
  void itTakesAFeedRaisesAlarmsAcrossARestartAndTellsWhoChangedAnAsset(@TempDir Path folder)
      throws IOException {
    String[] settings = {"orrery.store.directory=" + folder, "orrery.access.write-tokens=" + TOKEN};
    try (TestServer server = new TestServer(settings)) {
      Client api = server.client().bearing(TOKEN);
      api.send(
              "POST",
              "/api/worlds?paused&res.patience=1",
              Files.readString(Path.of("../samples/twin/plant.yaml")))
          .expect(201);
      Client plant = api.world("plant");
      plant.send("POST", "/entities", assets(), "Content-Type", "text/csv").expect(201);
      plant.get("/entities/a49999/hierarchy").has("{depth: 2}");

      Instant now = Instant.now();
      String feed =
          "key,reading.celsius,reading.at\na700,95,%s\na700,70,%s\na700,99,%1$s\nnobody,1,%2$s\na701,warm,%2$s\na702,NA,%s\n"
              .formatted(now.minusSeconds(1), now, now.plus(Duration.ofDays(1)));
      plant
          .send("PATCH", "/entities?newer=reading.at", feed, "Content-Type", "text/csv")
          .expect(200)
          .has("{applied: 3}")
          .at("rejected")
          .each("reason")
          .is("[stale, unknown, invalid]");
      plant.patch("a700", "{sensor: {limit: 80}}");
      plant.get("/tables/alarms").at("rows").each("3").is("[heat]");
    }
    try (TestServer server = new TestServer(settings)) {
      Client plant = server.client().bearing(TOKEN).world("plant");
      plant.post("/resume");
      eventually(() -> plant.get("/tables/alarms").at("rows").each("3").is("[heat, silence]"));
      plant.get("/tables/readings").at("rows").each("2").is("[a700, a700, a702]");
      Tree changes = plant.get("/entities/a700/history?select=sensor,hot,silent").at("changes");
      changes.each("by/name").is("[spawn, overheat, overheat, patch, silence]");
      changes
          .at("3")
          .has(
              "{old: {limit: 90}, value: {limit: 80}, by: {kind: request, name: patch, caller: token 1}}");
    }
  }
}
