package dev.orrery.service.internal.entities;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedRoutesTest extends ServiceTest {
  private Client wells() {
    return world(
        """
        components: {r: {v: int, at: int}}, resources: {spikes: 0}, entities: [{key: a}, {key: b}],
        rules: [{name: spike, observe: [add, change], with: [r], where: r.v > 9, do: [{increase: {res.spikes: 1}}]}]""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          text/csv | key,r.v,r.at¶a,10,1¶a,1,2¶a,5,2¶c,1,1¶b,x,1¶b,1¶b,2,¶b,3,1
          application/x-ndjson | {"key":"a","components":{"r":{"v":10,"at":1}}}¶{"key":"a","components":{"r":{"v":1,"at":2}}}¶{"key":"a","components":{"r":{"v":5,"at":2}}}¶{"key":"c","components":{"r":{"at":1}}}¶{"key":"b","components":{"r":{"v":"x","at":1}}}¶{"key":"b","r":1}¶{"key":"b","components":{"r":{"v":2}}}¶{"id":2,"components":{"r":{"v":3,"at":1}}}
          """)
  void goodRowsApplyInOrderAndTheOthersAreListed(String type, String rows) {
    Client world = wells();
    String body = rows.replace('¶', '\n');
    String before = world.get("/checksum").text("checksum");
    world
        .send("PATCH", "/entities?newer=r.at&onError=refuse", body, "Content-Type", type)
        .problem(422)
        .at("rejected")
        .each("index")
        .is("[2, 3, 4, 5, 6]");
    world.get("/checksum").has("{checksum: '%s'}", before);

    Tree reply =
        world
            .send("PATCH", "/entities?newer=r.at", body, "Content-Type", type)
            .expect(200)
            .has("{applied: 3}");
    reply.at("rejected").each("reason").is("[stale, unknown, invalid, invalid, invalid]");
    reply.at("rejected/1").has("{index: 3, key: c}");
    world.get("/entities").at("entities").each("components/r/v").is("[1, 3]");
    world.eval("res.spikes").is("1");
    String after = world.get("/checksum").text("checksum");
    world.post("/step");
    world.get("/checksum?tick=0").has("{checksum: '%s'}", after);
  }

  @Test
  void aFeedThatIsAllOrNothingShowsObserversEachReadingToo() {
    Client world = wells();
    world
        .send(
            "PATCH",
            "/entities?onError=refuse",
            "[{key: a, components: {r: {v: 10}}}, {key: a, components: {r: {v: 0}}}]")
        .expect(200)
        .has("{applied: 2}");
    world.eval("res.spikes").is("1");
    assertThat(world.send("PATCH", "/entities?newer=r.when", "[]").problem(422).text("detail"))
        .contains("r.when");
  }

  @Test
  void aWriteWithAnOldTagIsRefused() {
    Client world = wells();
    String old = world.send("GET", "/entities/a").header("ETag");
    world.post("/step");
    Response patched =
        world.send("PATCH", "/entities/a", "{components: {r: {v: 1}}}", "If-Match", old);
    patched.expect(200);
    assertThat(world.send("GET", "/entities/a").header("ETag"))
        .isEqualTo(patched.header("ETag"))
        .isNotEqualTo(old);
    world.send("PATCH", "/entities/a", "{components: {r: {v: 2}}}", "If-Match", old).problem(412);
    world.send("PUT", "/entities/a/components/r", "{v: 2}", "If-Match", old).problem(412);
    world.send("DELETE", "/entities/a/components/r", "", "If-Match", old).problem(412);
    world.send("DELETE", "/entities/a", "", "If-Match", old).problem(412);
    world
        .send("DELETE", "/entities/a", "", "If-Match", old + ", " + patched.header("ETag"))
        .expect(204);
  }

  @Test
  void theClockIsSetBeforeTheFirstTickAfterAPauseAndReplays() {
    Client world =
        world(
            "clock: now, resources: {seen: 0}, rules: [{name: look, do: [{set: {res.seen: res.now}}]}]");
    List<Tree> seen = new ArrayList<>();
    for (int step = 0; step < 2; step++) {
      long before = System.currentTimeMillis();
      world.post("/step");
      seen.add(world.eval("res.seen"));
      assertThat(Math.round(((Number) seen.get(step).value()).doubleValue() * 1000))
          .isBetween(before, System.currentTimeMillis());
    }
    assertThat(world.get("/eval?expr=res.seen&tick=1").at("value")).isEqualTo(seen.get(0));
    world.send("DELETE", "/resources/now").problem(409);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    text/csv | key,r.v¶a,10¶a,1
    application/yaml | [{key: a, components: {r: {v: 10}}}, {key: a, components: {r: {v: 1}}}]
    """)
  void aFeedThatIsRepeatedWithItsKeyRaisesNoSecondAlarm(String type, String rows) {
    Client world = wells();
    String key = UUID.randomUUID().toString();
    for (int attempt = 0; attempt < 2; attempt++) {
      world
          .send(
              "PATCH",
              "/entities",
              rows.replace('¶', '\n'),
              "Content-Type",
              type,
              "Idempotency-Key",
              key)
          .expect(200)
          .has("{applied: 2}");
    }
    world.eval("res.spikes").is("1");
  }

  @Test
  void observersSeeEachReadingOfAnEntityThatIsNamedByKeyAndById() {
    Client world = wells();
    world
        .send(
            "PATCH",
            "/entities",
            "[{key: a, components: {r: {v: 10}}}, {id: 1, components: {r: {v: 1}}}]")
        .expect(200);
    world.eval("res.spikes").is("1");
  }

  @Test
  void aDeclaredTypeKeepsOneBadCellFromMakingAColumnText() {
    Client world = wells();
    world
        .send("PATCH", "/entities?type=t:int", "key,t\na,21\nb,ERR\n", "Content-Type", "text/csv")
        .expect(200)
        .has("{applied: 1}");
    world.get("/components").at("components").has("{t: int}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"key,t\na,21\nb,ERR\n", "key,t\na,21\na,22\nghost,1\n"})
  void aRefusedFeedDeclaresNoType(String rows) {
    Client world = wells();
    Tree before = world.get("/components");
    world
        .send("PATCH", "/entities?type=t:int&onError=refuse", rows, "Content-Type", "text/csv")
        .problem(422);
    assertThat(world.get("/components")).isEqualTo(before);
  }

  @Test
  void aDeclaredNameIsNotTakenForATypo() {
    Client world = world("components: {level: int}, entities: [{key: a}]");
    world
        .send("PATCH", "/entities?type=levels:int", "key,levels\na,1\n", "Content-Type", "text/csv")
        .expect(200)
        .is("{tick: 0, applied: 1, rejected: []}");
    Tree reply = world.send("PATCH", "/entities", "[{key: a, components: {lebel: 1}}]").expect(200);
    assertThat(reply.text("warnings/0")).contains("'lebel' is a new component");
  }

  @Test
  void aFeedThatDeclaresATypeReplaysReadingByReading() {
    Client world = wells();
    String rows = "key,r.v,t\na,10,1\na,1,2\nb,1,ERR\n";
    world
        .send("PATCH", "/entities?type=t:float", rows, "Content-Type", "text/csv")
        .expect(200)
        .has("{applied: 2}");
    world.get("/resources").at("resources").has("{spikes: 1}");
    world.get("/components").at("components").has("{t: float}");
    Tree live = world.get("/checksum");
    world.post("/step");
    assertThat(world.get("/checksum?tick=0")).isEqualTo(live);
  }

  @Test
  void aRowThatALimitHasRejectedStaysRejectedInAReplay() {
    Client world =
        world(
            IntStream.range(0, 1000)
                .mapToObj(i -> "c" + i + ": int")
                .collect(Collectors.joining(", ", "entities: [{key: a}], components: {", "}")));
    String rows =
        IntStream.range(0, 40)
            .mapToObj(i -> "{key: a, components: {n" + i + ": 1}}")
            .collect(Collectors.joining(", ", "[", "]"));
    assertThat(world.send("PATCH", "/entities", rows).expect(200).whole("applied"))
        .isBetween(1L, 39L);
    Tree live = world.get("/checksum");
    world.post("/step");
    assertThat(world.get("/checksum?tick=0")).isEqualTo(live);
  }
}
