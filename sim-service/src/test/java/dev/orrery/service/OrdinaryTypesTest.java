package dev.orrery.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Optional fields, times, decimals, sets, maps and variants, in JSON, CSV and rules. */
class OrdinaryTypesTest extends ServiceTest {
  private final Client world =
      world(
          """
      components: {
        reading: {at: timestamp, value: float?, place: vec2?, note: string?},
        bill: {id: uuid, total: decimal, term: duration},
        stock: {items: map<int>, badges: set<string>, stops: [{name: string, wait: float?}]},
        task: "oneOf{idle: tag, follow: {leader: entity, distance: float}}"},
      resources: {now: {type: timestamp, value: "2026-01-31T12:00:00Z"}, best: {type: float?, value: null}},
      entities: [
        {key: a, components: {
          reading: {at: "2026-01-31T09:30:00+01:00", value: 0, place: [1, 2], note: ""},
          bill: {id: 123e4567-e89b-12d3-a456-426614174000, total: "0.10", term: PT1H30M},
          stock: {items: {wood: 2, Iron: 1}, badges: [y, x, y], stops: [{name: inn}, {name: ford, wait: 2}]},
          task: {follow: {leader: b}}}},
        {key: b, components: {reading: {at: "2026-01-31"}, task: {idle: true}}}]
      """);

  @Test
  void jsonShowsThem() {
    world
        .components("a")
        .is(
            """
        {reading: {at: "2026-01-31T08:30:00Z", value: 0, place: {x: 1, y: 2}, note: ""},
         bill: {id: 123e4567-e89b-12d3-a456-426614174000, total: 0.1, term: PT1H30M},
         stock: {items: {Iron: 1, wood: 2}, badges: [x, y], stops: [{name: inn, wait: null}, {name: ford, wait: 2}]},
         task: {follow: {leader: 2, distance: 0}}}""");
    world
        .components("b")
        .is(
            "{reading: {at: '2026-01-31T00:00:00Z', value: null, place: null, note: null}, task: {idle: {}}}");
    assertThat(
            world
                .send("PATCH", "/entities/a", "{components: {reading: {at: '31/01/2026'}}}")
                .problem(422)
                .text("detail"))
        .contains("reading.at", "2026-01-31T09:30:00Z");
  }

  @Test
  void aSpecAndItsCsvGiveTheSameWorldAgain() {
    api.send("POST", "/api/worlds?name=copy&paused", world.send("GET", "/spec").text()).expect(201);
    String csv = world.send("GET", "/entities?format=csv").text();
    assertThat(csv).contains("2026-01-31T08:30:00Z,0.0,1.0,2.0,\"\",", "2026-01-31T00:00:00Z,,,,,");
    api.world("copy").send("POST", "/entities", csv, "Content-Type", "text/csv").expect(201);
    assertThat(api.world("copy").get("/checksum")).isEqualTo(world.get("/checksum"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      res.now - entity('a').reading.at                           | 12600
      entity('a').reading.at < timestamp('2026-01-31T09:00:00Z') | true
      entity('a').bill.term == duration('PT90M')                 | true
      timestamp(entity('a').key)                                 | null
      entity('a').bill.id.startsWith('123e')                     | true
      entities(reading).map(o, o.reading.value)                  | [0]
      entity('b').reading.place.x                                | null
      coalesce(res.best, -1)                                     | -1
      entity('a').stock.items.wood + entity('a').stock.items['Iron'] | 3
      ['wood', 'gold'].map(k, entity('a').stock.items[k])        | [2]
      'iron' in entity('a').stock.items                          | false
      entity('a').stock.items.keys()                             | [Iron, wood]
      entity('a').stock.stops.sum(s, s.wait)                     | 2
      entity('a').task.follow.leader.key                         | b
      entities(task).filter(o, has(o.task.idle)).map(o, o.key)   | [b]
      """)
  void expressionsReadThem(String expression, String value) {
    world.eval(expression).is(value);
  }

  @Test
  void rulesWriteThem() {
    world
        .run(
            """
        {with: [reading], do: [
          {set: {reading.at: res.now + 0.5, reading.note: null, res.best: 3}},
          {increase: {reading.value: 1}}]}""")
        .has("{matched: 2, skipped: 1}");
    world
        .run(
            """
        {with: [bill], do: [
          {increase: {bill.total: 0.2, stock.items.wood: 5, res.now: duration('P1D')}},
          {set: {stock.items: {Iron: null, gold: 9}, task.idle: true}}]}""")
        .has("{skipped: 0}");
    world.run("{do: [{spawn: {set: {reading.at: 60, task.follow.distance: 4}}}]}");
    Tree a = world.components("a");
    a.has(
        "{reading: {at: '2026-01-31T12:00:00.500Z', value: 1, place: {x: 1, y: 2}, note: null}, task: {idle: {}}}");
    a.at("stock/items").is("{gold: 9, wood: 7}");
    assertThat(world.send("GET", "/entities/a").text()).contains("\"total\":0.30");
    world.components("b").at("reading/value").is("null");
    world
        .components(3)
        .has("{task: {follow: {leader: null, distance: 4}}}")
        .at("reading/at")
        .is("'1970-01-01T00:01:00Z'");
    world.get("/resources").at("resources").is("{now: '2026-02-01T12:00:00Z', best: 3}");
  }

  @Test
  void aRuleTakesListsOfStructsAndOptionalArguments() {
    world
        .send(
            "PUT",
            "/rules/plan",
            """
        {args: {stops: [{name: string, wait: float?}], until: timestamp?}, with: [stock], do: [
          {set: {stock.stops: args.stops, reading.at: "coalesce(args.until, 0)"}}]}""")
        .expect(201);
    world.send("POST", "/rules/plan/run", "{stops: [{name: mill}]}").expect(200);
    world.components("a").at("stock/stops").is("[{name: mill, wait: null}]");
    world.components("a").at("reading/at").is("'1970-01-01T00:00:00Z'");
  }
}
