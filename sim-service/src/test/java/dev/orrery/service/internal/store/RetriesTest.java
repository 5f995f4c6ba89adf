package dev.orrery.service.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Databases;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.TestServer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What callers see of Idempotency-Key, and of a store that is away. */
class RetriesTest {
  private static TestServer server;
  private static Client api;

  @BeforeAll
  static void start() {
    server = new TestServer("orrery.streams.heartbeat=100ms");
    api = server.client();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static Response post(String path, String body, String key) {
    return api.send("POST", "/api" + path, body, "Idempotency-Key", key);
  }

  @Test
  void everyPostIsDoneOnceAndRepeatsItsFirstReply() {
    String[][] requests = {
      {
        "/worlds",
        "{name: once, paused: true, resources: {n: 0}, rules: [{name: r, args: {}, do: [{increase: {res.n: 1}}]}]}"
      },
      {"/worlds/once/entities", "{components: {a: 1}}"},
      {"/worlds/once/run", "{do: [{increase: {res.n: 10}}]}"},
      {"/worlds/once/rules/r/run", ""},
      {"/worlds/once/step?ticks=2", ""},
      {"/worlds/once/fork", "{name: twice}"},
      {"/worlds/twice/resume", ""},
      {"/worlds/twice/pause", ""},
      {"/sweeps", "{name: once, world: {}, ticks: 1}"}
    };
    List<Response> firsts =
        Stream.of(requests).map(sent -> post(sent[0], sent[1], sent[0])).toList();
    for (int i = requests.length - 1; i >= 0; i--) {
      Response first = firsts.get(i);
      Response again = post(requests[i][0], requests[i][1], requests[i][0]);
      assertThat(first.status()).as(first.text()).isBetween(200, 202);
      assertThat(again.status() + again.text() + again.header("Location"))
          .isEqualTo(first.status() + first.text() + first.header("Location"));
    }
    api.get("/api/worlds/once").has("{tick: 2, entityCount: 1}");
    api.get("/api/worlds/twice").has("{status: paused}");
    assertThat(api.get("/api/worlds/once/resources").number("resources/n")).isEqualTo(11);
  }

  @Test
  void aKeyIsForOneRequestButARefusalUsesNoneUp() {
    Client world = api.createWorld("keys", "");
    post("/worlds/keys/entities", "{prefab: none}", "k").problem(422);
    post("/worlds/keys/entities", "{}", "k").expect(201);
    assertThat(post("/worlds/keys/entities", "{key: a}", "k").problem(422).text("detail"))
        .contains("Idempotency-Key");
    post("/worlds/keys/entities?upsert", "{}", "k").problem(422);
    post("/worlds/keys/entities", "{}", "k".repeat(256)).problem(400);
    post("/worlds/keys/step?until=tick==1", "", "s").expect(200);
    post("/worlds/keys/step?until=tick%3D%3D1", "", "s").expect(200);
    world.get("").has("{entityCount: 1, tick: 1}");
  }

  @Test
  void aRepeatHasTheWarningsOfAnImportAndTheRefusalOfAStepThatHasTicked() {
    Client world = api.createWorld("same", "");
    String[] csv = {"Content-Type", "text/csv", "Idempotency-Key", "csv"};
    String table = "Fleet in May\nkey,hp\na,1\n";
    Response imported = world.send("POST", "/entities", table, csv);
    assertThat(imported.expect(201).text("warnings/0")).contains("line 2");
    assertThat(world.send("POST", "/entities", table, csv).text()).isEqualTo(imported.text());

    String step = "/worlds/same/step?ticks=5&until=range(200000000).exists(i,i==-1)";
    Response refused = post(step, "", "endless");
    refused.problem(422);
    assertThat(post(step, "", "endless").text()).isEqualTo(refused.text());
    world.get("").has("{entityCount: 1, tick: 1}");
  }

  @Test
  void repeatsAtTheSameTimeSpawnOnce() {
    Client world = api.createWorld("race", "");
    for (int round = 0; round < 10; round++) {
      String key = "race " + round;
      assertThat(
              IntStream.range(0, 6)
                  .parallel()
                  .mapToObj(i -> post("/worlds/race/entities", "{}", key).expect(201))
                  .distinct())
          .hasSize(1);
    }
    world.get("").has("{entityCount: 10}");
  }

  @Test
  void whileTheStoreIsAwayWritesGet503AndNoEventIsEarlyOrLost() {
    Client world = api.createWorld("away", "");
    Client other = api.createWorld("other", "");
    Database database = server.bean(Database.class);
    try (EventStream stream = world.stream("").started()) {
      List<Runnable> giveBack =
          Stream.of("pulse", "journal").map(table -> Databases.takeAway(database, table)).toList();
      Response unknown = post("/worlds/away/entities", "{key: a}", "away");
      unknown.problem(503);
      assertThat(unknown.header("Retry-After")).isNotNull();
      post("/worlds/away/entities", "{key: a}", "away").problem(503);
      world.send("GET", "/entities").problem(503);
      other.send("POST", "/entities", "{}").problem(503);
      api.send("POST", "/api/worlds?name=more").problem(503);
      other.get("/entities").has("{total: 0}");
      for (int i = 0; i < 6; i++) {
        assertThat(stream.line()).isIn("", ": keep-alive");
      }
      giveBack.forEach(Runnable::run);
      assertThat(stream.only().data().text("key")).isEqualTo("a");
    }
    post("/worlds/away/entities", "{key: a}", "away").expect(201).has("{ids: [1]}");
    assertThat(other.spawn("{}")).isOne();
  }
}
