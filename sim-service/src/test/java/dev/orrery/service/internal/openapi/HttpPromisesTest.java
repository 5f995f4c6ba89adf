package dev.orrery.service.internal.openapi;

import static dev.orrery.service.internal.openapi.OpenApiTest.DOCUMENT;
import static dev.orrery.service.internal.openapi.OpenApiTest.resolve;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.openapi.OpenApiTest.Operation;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Promises;
import dev.orrery.service.testing.Received;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Holds the service to checks/api/http.txt. {@link OpenApiTest} alone would pass if the document
 * lost something together with the code.
 */
class HttpPromisesTest extends ServiceTest {
  private static final String JSON_SCHEMA = "/content/application~1json/schema";
  private static final List<String> BOUNDS =
      List.of("minimum", "exclusiveMinimum", "maximum", "minItems", "maxItems");

  private final List<String> lines = new ArrayList<>();

  @Test
  void allThatIsListedIsStillThere() throws IOException {
    lines.addAll(SERVER.routes());
    DOCUMENT.at("/components/schemas").forEachEntry((name, s) -> addSchema("schema " + name, s));
    OpenApiTest.runExampleOf(api, "POST /api/worlds");
    for (Operation operation : OpenApiTest.operations()) {
      addOperation(operation);
      addWhatItsExampleGets(operation);
    }
    addEvents();
    addPlayersEvents();
    for (Problem.Kind kind : Problem.Kind.values()) {
      Tree problem = Tree.parse(new Problem(kind, "").toJson());
      lines.add("problem " + problem.text("type") + ": " + problem.whole("status"));
    }
    Promises.assertKept("http.txt", lines);
  }

  private void addOperation(Operation operation) {
    lines.add(operation + " is " + operation.node().get("operationId").asString());
    for (JsonNode parameter : operation.parameters()) {
      String place = parameter.get("in").asString() + " " + parameter.get("name").asString();
      addSchema(operation + " " + place, parameter.get("schema"), isRequired(parameter));
    }
    addContent(operation + " body", operation.bodies());
    if (isRequired(operation.node().path("requestBody"))) {
      lines.add(operation + " needs a body");
    }
    for (var reply : operation.node().get("responses").properties()) {
      // The references are to the problems that all routes share.
      String whose =
          (reply.getValue().has("$ref") ? "any route" : operation) + " " + reply.getKey();
      JsonNode response = resolve(reply.getValue());
      addContent(whose, response.path("content"));
      response.path("headers").propertyNames().forEach(h -> lines.add(whose + " header " + h));
      if (!response.has("content")) {
        lines.add(whose);
      }
    }
  }

  private static boolean isRequired(JsonNode node) {
    return node.path("required").asBoolean(false);
  }

  private static boolean requires(JsonNode schema, String field) {
    return schema.path("required").valueStream().anyMatch(name -> name.asString().equals(field));
  }

  private void addContent(String whose, JsonNode content) {
    content.forEachEntry((type, body) -> addSchema(whose + " " + type, body.path("schema")));
  }

  private void addSchema(String place, JsonNode schema) {
    addSchema(place, schema, false);
  }

  private void addSchema(String place, JsonNode schema, boolean required) {
    lines.add(place + ": " + typeOf(schema) + (required ? ", required" : ""));
    for (JsonNode part : List.of(schema, schema.path("items"))) {
      part.path("enum").forEach(word -> lines.add(place + " may be " + word.asString()));
      part.path("properties")
          .forEachEntry(
              (name, field) -> addSchema(place + "." + name, field, requires(part, name)));
    }
  }

  private static String typeOf(JsonNode schema) {
    if (schema.has("$ref")) {
      return schema.get("$ref").asString().replaceFirst(".*/", "");
    } else if (schema.has("anyOf")) {
      return schema.get("anyOf").valueStream().map(s -> typeOf(s)).collect(joining(" or "));
    }
    JsonNode type = schema.path("type");
    JsonNode inner =
        schema.has("items") ? schema.get("items") : schema.path("additionalProperties");
    return (type.isArray() ? type.valueStream() : Stream.of(type))
            .map(name -> name.isString() ? name.asString() : "any")
            .collect(joining(" or "))
        + (schema.has("format") ? " (" + schema.get("format").asString() + ")" : "")
        + (inner.isObject() ? " of " + typeOf(inner) : "")
        + BOUNDS.stream()
            .filter(schema::has)
            .map(bound -> ", " + bound + " " + schema.get(bound))
            .collect(joining());
  }

  /** A reply that lost an optional field would still fit its schema. */
  private void addWhatItsExampleGets(Operation operation) {
    JsonNode schema =
        operation.node().get("responses").valueStream().findFirst().orElseThrow().at(JSON_SCHEMA);
    // The example world is sound, so only StoreAccidentsTest gets the reply to a salvage.
    if (schema.has("$ref")
        && !typeOf(schema).endsWith("Spec")
        && !operation.path().endsWith("/salvage")) {
      Response reply = OpenApiTest.sendExample(api, operation, "application/json");
      assertThat(reply.status()).as("%s: %s", operation, reply.text()).isBetween(200, 202);
      addOptionalFields(operation + " sends ", OpenApiTest.json(reply), schema);
      if (!operation.method().equals("GET")) {
        SERVER.deleteWorlds();
        OpenApiTest.runExampleOf(api, "POST /api/worlds");
      }
    }
  }

  @AfterEach
  void deleteSweeps() {
    for (Tree sweep : api.get("/api/sweeps").at("sweeps").elements()) {
      api.delete("/api/sweeps/" + sweep.text("name"));
    }
  }

  private void addOptionalFields(String start, JsonNode value, JsonNode reference) {
    JsonNode schema = resolve(reference);
    if (value.isArray()) {
      value.forEach(element -> addOptionalFields(start, element, schema.path("items")));
    }
    // A definition comes back as it was written, so its fields are those of the example.
    if (!typeOf(reference).endsWith("Spec")) {
      for (var field : schema.path("properties").properties()) {
        if (value.has(field.getKey()) && !requires(schema, field.getKey())) {
          lines.add(start + typeOf(reference) + "." + field.getKey());
        }
        addOptionalFields(start, value.path(field.getKey()), field.getValue());
      }
    }
  }

  private void addEvents() {
    Client world = world("entities: [{key: a, components: {hp: 1}}]");
    try (EventStream events = world.stream("with=hp&initial");
        EventStream frames = world.frames("with=hp&column=hp")) {
      addEvent("event ", frames.next());
      world.patch("a", "{hp: 2}");
      world.run("{with: [hp], do: [{emit: {event: hit}}]}");
      world.delete("/entities/a");
      world.delete("");
      for (Received event = events.next(); event != null; event = events.next()) {
        addEvent("event ", event);
      }
    }
  }

  private void addPlayersEvents() {
    Client world =
        world(
            "components: {hp: int}, prefabs: {p: {components: {hp: 1}}}, players: {prefab: p, sees: {v: {with: hp}}}");
    try (EventStream stream = world.join("Ann").play()) {
      world.run("{do: [{emit: {event: hit, to: all}}]}");
      world.delete("");
      for (Received event = stream.next(); event != null; event = stream.next()) {
        addEvent("player's event ", event);
      }
    }
  }

  private void addEvent(String kind, Received event) {
    for (Object field : ((Map<?, ?>) event.data().value()).keySet()) {
      lines.add(kind + event.name() + "." + field);
    }
  }
}
