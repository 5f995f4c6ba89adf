package dev.orrery.service.internal.rules;

import static dev.orrery.service.testing.Client.encode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleRoutesTest extends ServiceTest {
  private Client counters() {
    return world(
        """
        components: {n: int, link: entity},
        resources: {by: {type: int, value: 1}},
        entities: [
          {key: a, components: {n: 3, link: b}}, {key: b, components: {n: 1}},
          {key: c}, {key: d, components: {n: 3}}],
        rules: [
          {name: grow, with: [n], do: [{increase: {n: res.by}}]},
          {name: give, args: {k: int}, with: [n],
           do: [{increase: {n: args.k}}, {emit: {event: got, data: {k: args.k}}}]}],
        probes: {total: "entities(n).sum(o, o.n)"}""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          POST   | /run                      | {with: [nn], do: []}                        | 422 | /with/0     | 'n'
          POST   | /run                      | {with: [n], do: [{set: {n: n / 2}}]}        | 422 | /do/0/set/n | round
          POST   | /run                      | {with: [n], where: n = 1, do: []}           | 422 | /where      | ==
          POST   | /run                      | {with: [n], set: {n: 1}}                    | 422 | /set        | under 'do'
          POST   | /run                      | {with: [n], observe: [add], do: []}         | 422 | /observe    | once
          POST   | /run                      | {args: {k: int}, do: []}                    | 422 | /args       | once
          POST   | /rules/give/run           | {}                                          | 422 |             | argument k
          POST   | /rules/give/run           | {k: 1.5}                                    | 422 | /k          | int
          POST   | /rules/give/run           | {k: n + 1}                                  | 422 | /k          | int
          POST   | /rules/give/run           | {k: 1, z: 2}                                | 422 | /z          | 'z'
          POST   | /rules/give/run?self=z    | {k: 1}                                      | 404 |             | 'z'
          POST   | /rules/gift/run           | {k: 1}                                      | 404 |             | 'gift'
          POST   | /rules/grow/run           | {}                                          | 409 |             | no args
          PUT    | /rules/new                | {name: other, do: []}                       | 422 | /name       | 'new'
          PUT    | /rules/new?before=grew    | {do: []}                                    | 422 |             | 'grow'
          PUT    | /rules/grow               | {with: [n], do: [{despawn: lnk}]}           | 422 | /do/0/despawn | 'link'
          DELETE | /rules/grew               | ``                                          | 404 |             | 'grow'
          DELETE | /resources/by             | ``                                          | 409 |             | 'grow'
          PUT    | /probes/p                 | entity('a').key                             | 422 |             | a number
          PUT    | /probes/tick              | 1                                           | 422 |             | another name
          PUT    | /probes/p?before=total    | 1                                           | 400 |             | 'before'
          PUT    | /groups/g                 | {where: nn > 1}                             | 422 | /where      | 'n'
          GET    | /eval                     | ``                                          | 400 |             | expr
          GET    | /eval?expr=n              | ``                                          | 422 |             | no self
          GET    | /eval?expr=sqtr(2)         | ``                                          | 422 |             | 'sqrt'
          GET    | /eval?expr=n&self=z       | ``                                          | 404 |             | 'z'
          GET    | /entities?where=n         | ``                                          | 422 |             | a bool
          GET    | /entities?sort=vec2(1,1)  | ``                                          | 422 |             | vec2
          GET    | /entities?sort=n&after=1  | ``                                          | 400 |             | after
          GET    | /entities?descending      | ``                                          | 400 |             | sort
          GET    | /samples?from=x           | ``                                          | 400 |             | from
          GET    | /samples?format=yaml      | ``                                          | 400 |             | csv
          GET    | /spec?format=csv          | ``                                          | 400 |             | yaml
          GET    | /checksum?page=1          | ``                                          | 400 |             | 'page'
          POST   | /step?until=1             | ``                                          | 422 |             | a bool
          GET    | /frames?column=lnk        | ``                                          | 422 |             | 'link'
          GET    | /frames?where=n           | ``                                          | 422 |             | a bool
          GET    | /frames?fps=0             | ``                                          | 400 |             | fps
          GET    | /events?where=link.n==1   | ``                                          | 422 |             | another entity
          GET    | /events?where=n==res.by   | ``                                          | 422 |             | res.by
          GET    | /events?where=n==tick     | ``                                          | 422 |             | tick
          GET    | /events?where=chance(1)   | ``                                          | 422 |             | chance
          """)
  void aRefusalSaysWhereAndWhyAndLeavesNoTrace(
      String method, String path, String body, int status, String pointer, String hint) {
    Client world = counters();
    Tree checksum = world.get("/checksum");
    Tree spec = world.get("/spec");
    Tree problem = world.send(method, path, body).problem(status);
    assertThat(problem.text("detail")).contains(hint);
    if (pointer != null) {
      assertThat(problem.text("pointer")).isEqualTo(pointer);
    }
    assertThat(world.get("/checksum")).isEqualTo(checksum);
    assertThat(world.get("/spec")).isEqualTo(spec);
  }

  @Test
  void runUpdatesAndDeletesByQuery() {
    Client world = counters();
    world.run("{with: [n], do: [{set: {n: link.n}}]}").has("{tick: 0, matched: 3, skipped: 2}");
    world.run("{with: [n], where: n == 1, do: [{despawn: self}]}").has("{matched: 2, skipped: 0}");
    world.keys("/entities").is("[c, d]");
    world.get("/rules").at("rules").each("name").is("[grow, give]");
  }

  @Test
  void aCallActsOnAllOrOnOneAndRepliesWithItsEvents() {
    Client world = counters();
    world.send("POST", "/rules/give/run", "{k: 10}").expect(200).has("{matched: 3}");
    world
        .send("POST", "/rules/give/run?self=b", "{k: 5}")
        .expect(200)
        .has("{matched: 1, emitted: [{tick: 0, event: got, source: 2, data: {k: 5}}]}");
    world.send("POST", "/rules/give/run?self=c", "{k: 5}").expect(200).has("{matched: 0}");
    world.eval("entities(n).map(o, o.n)").is("[13, 16, 13]");
  }

  @Test
  void aRuleKeepsItsPlaceWhenReplaced() {
    Client world = counters();
    world.send("PUT", "/rules/scale?before=grow", "{with: [n], do: []}").expect(201);
    world.send("PUT", "/rules/scale", "{with: [n], do: [{set: {n: n * 10}}]}").expect(200);
    world.post("/step");
    world.components("b").is("{n: 11}");
    Tree systems = world.get("/systems").at("systems");
    systems.each("name").is("[scale, grow, give]");
    systems.at("0").has("{kind: rule, matched: 3, skipped: 0, lastSkip: null}");
    world.delete("/rules/scale");
    world.post("/step");
    world.components("b").is("{n: 12}");
  }

  @Test
  void queriesFilterPageAndSortByExpression() {
    Client world = counters();
    world.get("/entities?where=n==3&limit=1").has("{total: 2, next: 1}");
    world.keys("/entities?where=n==3&after=1").is("[d]");
    world.keys("/entities?sort=n").is("[b, a, d, c]");
    world.keys("/entities?sort=n&descending").is("[a, d, b, c]");
    world.get("/entities?sort=n&limit=1").has("{total: 4, next: null}");
    world.send("PUT", "/groups/big", "{where: n > 2}").expect(201);
    world.keys("/groups/big?where=" + encode("!has(link)")).is("[d]");
  }

  @Test
  void evalShowsEntitiesAsIds() {
    counters().get("/eval?self=a&expr=" + encode("[self, link]")).is("{tick: 0, value: [1, 2]}");
  }

  @Test
  void aStepEndsAtItsConditionOrItsCount() {
    Client world = counters();
    world.step(2, "entity('b').n == 6").has("{tick: 2, stoppedBy: ticks}");
    world.step(99, "entity('b').n == 6").has("{tick: 5, stoppedBy: until, status: paused}");
    world.step(1, "true").has("{tick: 6, stoppedBy: until}");
  }

  @Test
  void aConditionPastALimitIsRefusedAndOnlyPausesTheWorld() {
    Client world = counters();
    world.send("PUT", "/resources/text", '"' + "x".repeat(600_000) + '"').expect(201);
    String until = encode("tick == 2 && res.text + res.text == ''");
    world
        .send("POST", "/step?ticks=9&until=" + until)
        .problem(422)
        .has("{type: 'urn:orrery:problem:past-limit'}");
    world.get("").has("{tick: 2, status: paused, error: null}");
  }

  @Test
  void samplesComeAsJsonOrCsvWithGapsForALaterProbe() {
    Client world = counters();
    world.post("/step");
    world.send("PUT", "/probes/half", "-tick / 4").expect(201);
    world.post("/step");
    world
        .get("/samples?from=1")
        .is(
            "{tick: 2, columns: [tick, half, total], rows: [[1, null, 10], [2, -0.5, 13]], dropped: 0}");
    assertThat(world.send("GET", "/samples", "", "Accept", "text/csv").text().lines())
        .containsExactly("tick,half,total", "0,,7", "1,,10", "2,-0.5,13");
  }

  @Test
  void onlyTheNewestSamplesAreKept() {
    Client world = world("probes: {now: tick}");
    world.post("/step?ticks=10004");
    world.get("/samples").has("{dropped: 5}").at("rows/0").is("[5, 5]");
  }

  @Test
  void theChecksumFollowsTheStateAndNotTheNameOrPace() {
    Client one = api.createWorld("one", "dt: 1, entities: [{key: a, components: {n: 1}}]");
    Client two =
        api.createWorld("two", "dt: 1, tickRate: 3, entities: [{key: a, components: {n: 2}}]");
    assertThat(two.get("/checksum")).isNotEqualTo(one.get("/checksum"));
    two.patch("a", "{n: 1}");
    assertThat(two.get("/checksum")).isEqualTo(one.get("/checksum"));
  }

  @Test
  void aRunawayRuleFailsOnlyItsWorldUntilItIsDeleted() {
    Client other = counters();
    Client world =
        api.createWorld(
            "wild",
            """
            entities: [{key: a, components: {n: 0}}],
            rules: [
              {name: kick, with: [n], where: tick == 3, do: [{increase: {n: 1}}]},
              {name: runaway, with: [n], observe: [change], do: [{increase: {n: 1}}]}]""");
    world
        .post("/step?ticks=9")
        .has("{tick: 3, status: failed, stoppedBy: failure}")
        .at("error")
        .has("{tick: 3, system: runaway}");
    other.post("/step").has("{tick: 1, status: paused, error: null}");
    world.delete("/rules/runaway");
    world.post("/step").has("{tick: 4, status: paused, error: null}");
  }
}
