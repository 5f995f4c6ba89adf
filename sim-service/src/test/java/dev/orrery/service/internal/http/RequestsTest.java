package dev.orrery.service.internal.http;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Mirror;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestsTest extends ServiceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POST   | /entities                 | {"key":                   | 400 | malformed-body     | /key           | line 1
          POST   | /entities                 | {"key": "b", "key": "c"}  | 400 | malformed-body     | /key           | key
          GET    | /entities?wiht=hp         |                           | 400 | bad-parameter      |                | with
          GET    | /entities?limit=many      |                           | 400 | bad-parameter      |                | whole number
          GET    | /events?observe=ad        |                           | 400 | bad-parameter      |                | add
          GET    | /entities/nobody          |                           | 404 | not-found          |                | nobody
          GET    | x/events                  |                           | 404 | not-found          |                | wx
          GET    | /resources/gol            |                           | 404 | not-found          |                | gold
          GET    | /entitys                  |                           | 404 | not-found          |                | route
          GET    | /pause                    |                           | 405 | method-not-allowed |                | POST
          POST   | /entities                 | [{}, {key: a}]            | 409 | conflict           | /1/key         | key
          PUT    | /components/hp            | string                    | 409 | conflict           | ''             | int
          PATCH  | /entities/a               | {components: {parent: a}} | 409 | conflict           | /components/parent | cycle
          PATCH  | /entities/a               | {components: {hp: lots}}  | 422 | invalid            | /components/hp | lots
          PUT    | /entities/a/components/hp | 1.5                       | 422 | invalid            | ''             | 1.5
          PUT    | /resources/gold           | 6.5                       | 422 | invalid            | ''             | 6.5
          POST   | /entities                 | {a/b~: 4}                 | 422 | invalid            | /a~1b~0        | components
          PATCH  | ''                        | {tickRate: 0}             | 422 | invalid            | /tickRate      | above 0
          GET    | /entities?group=none      |                           | 422 | invalid            |                | none
          POST   | /entities                 | {count: 1000000000000}    | 422 | past-limit         | /count         | 5000000
          GET    | /entities?limit=10001     |                           | 422 | past-limit         |                | 10000
          """)
  void aRefusalHasItsStatusTypePlaceAndAdvice(
      String method,
      String path,
      String body,
      int status,
      String type,
      String pointer,
      String advice) {
    Client world =
        world(
            "components: {hp: int}, resources: {gold: {type: int, value: 5}}, entities: [{key: a}]");
    Tree problem = world.send(method, path, body == null ? "" : body).problem(status);
    assertThat(problem.text("type")).isEqualTo("urn:orrery:problem:" + type);
    assertThat(((Map<?, ?>) problem.value()).get("pointer")).isEqualTo(pointer);
    assertThat(problem.text("detail")).contains(advice);
    world.get("/entities").at("entities").each("components").is("[{}]");
  }

  @Test
  void aBodyThatDoesNotParseIsPlacedByLineAndColumn() {
    Client world = world("");
    world
        .send("POST", "/entities", "{\n  \"key\": ?}", "Content-Type", "application/json")
        .problem(400)
        .has("{line: 2, column: 10}");
    world.send("POST", "/entities", "[".repeat(100_000)).problem(422);
    world.send("POST", "/entities", "<a/>", "Content-Type", "text/xml").problem(415);
    world.send("GET", "/entities?with=" + "a".repeat(33_000)).problem(400);
  }

  @Test
  void bodiesMayBeAsPeopleSaveThem() {
    Client world = world("");
    String json = "{\"components\": {\"city\": \"Zürich\", \"hp\": 3}}";
    world
        .sendBytes("POST", "/entities", json.getBytes(UTF_16), "Content-Type", "application/json")
        .expect(201);
    Map.of(
            "application/x-www-form-urlencoded",
            json,
            "application/json",
            "\uFEFF" + json.replace("3}}", "3,}, // a note\r\n}"),
            "application/yaml",
            "- components: &a {city: Zürich, hp: 3}\r\n- components: {<<: *a}\r\n",
            "text/plain",
            "components:\n  city: Zürich # a note\n  hp: 3\n",
            "application/x-ndjson",
            json + "\n\n" + json + "\n")
        .forEach(
            (type, body) ->
                world.send("POST", "/entities", body, "Content-Type", type).expect(201));
    assertThat(Mirror.of(world.get("/entities")).values())
        .hasSize(8)
        .allSatisfy(components -> components.is("{city: Zürich, hp: 3}"));
  }
}
