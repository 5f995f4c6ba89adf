package dev.orrery.service.internal.openapi;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Holds the OpenAPI document against the running service. */
class OpenApiTest extends ServiceTest {
  private static final Set<String> PAGES =
      Set.of(
          "GET /",
          "GET /explorer/{*path}",
          "GET /swagger-ui.html",
          "GET /v3/api-docs",
          "GET /orrery/player.js",
          "GET /orrery/player.d.ts");
  private static final Pattern KNOWN = Pattern.compile("Known: (.*)\\.");
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  static final JsonNode DOCUMENT = json(SERVER.client().send("GET", "/v3/api-docs"));
  private static final JsonNode CLOSED = closed(DOCUMENT.at("/components/schemas"));
  private static final List<Operation> OPERATIONS = operations();

  record Operation(String method, String path, JsonNode node, List<JsonNode> parameters) {
    Stream<JsonNode> parametersIn(String place) {
      return parameters.stream().filter(parameter -> parameter.get("in").asString().equals(place));
    }

    String examplePath() {
      String filled = path;
      for (JsonNode parameter : parametersIn("path").toList()) {
        filled = filled.replace("{" + nameOf(parameter) + "}", parameter.get("example").asString());
      }
      return filled;
    }

    String exampleTarget() {
      return parametersIn("query")
          .filter(parameter -> parameter.has("example"))
          .flatMap(Operation::pairs)
          .map(pair -> pair.getKey() + "=" + Client.encode(pair.getValue().asString()))
          .collect(joining("&", examplePath() + "?", ""));
    }

    private static Stream<Map.Entry<String, JsonNode>> pairs(JsonNode parameter) {
      JsonNode example = parameter.get("example");
      return example.isObject()
          ? example.propertyStream()
          : (example.isArray() ? example.valueStream() : Stream.of(example))
              .map(value -> Map.entry(nameOf(parameter), value));
    }

    JsonNode bodies() {
      return node.path("requestBody").path("content");
    }

    @Override
    public String toString() {
      return method + " " + path;
    }
  }

  static JsonNode json(Response response) {
    return JsonMapper.shared().readTree(response.text());
  }

  private static String nameOf(JsonNode parameter) {
    return parameter.get("name").asString();
  }

  static JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? DOCUMENT.requiredAt(node.get("$ref").asString().substring(1)) : node;
  }

  static List<Operation> operations() {
    List<Operation> all = new ArrayList<>();
    for (var path : DOCUMENT.get("paths").properties()) {
      for (var method : path.getValue().properties()) {
        if (!method.getKey().equals("parameters")) {
          List<JsonNode> parameters =
              Stream.of(path.getValue(), method.getValue())
                  .flatMap(holder -> holder.path("parameters").valueStream())
                  .map(OpenApiTest::resolve)
                  .toList();
          String verb = method.getKey().toUpperCase(Locale.ROOT);
          all.add(new Operation(verb, path.getKey(), method.getValue(), parameters));
        }
      }
    }
    return all;
  }

  /** Here a schema refuses members that it does not name, so that none goes undocumented. */
  private static JsonNode closed(JsonNode schemas) {
    JsonNode copy = schemas.deepCopy();
    for (JsonNode schema : copy) {
      if (schema.has("properties")) {
        ((ObjectNode) schema).put("additionalProperties", false);
      }
    }
    return copy;
  }

  private static void assertFits(JsonNode value, JsonNode schema) {
    ObjectNode whole = (ObjectNode) schema.deepCopy();
    whole.putObject("components").set("schemas", CLOSED);
    assertThat(SCHEMAS.getSchema(whole).validate(value)).as(value.toString()).isEmpty();
  }

  static Response sendExample(Client api, Operation operation, String type) {
    JsonNode example = operation.bodies().path(type).path("example");
    String body = type.equals("application/json") ? example.toString() : example.asString();
    return callerOf(api, operation)
        .send(operation.method, operation.exampleTarget(), body, "Content-Type", type);
  }

  private static Client callerOf(Client api, Operation operation) {
    return operation.path.matches(".*/play(/.*)?")
        ? api.bearing(api.world("harbour").join("Bo").token())
        : api;
  }

  static void runExampleOf(Client api, String route) {
    Operation operation =
        OPERATIONS.stream().filter(one -> one.toString().equals(route)).findFirst().orElseThrow();
    assertThat(sendExample(api, operation, "application/json").status()).isBetween(201, 202);
  }

  @AfterEach
  void deleteSweeps() {
    api.get("/api/sweeps")
        .at("sweeps")
        .elements()
        .forEach(sweep -> api.delete("/api/sweeps/" + sweep.text("name")));
  }

  @Test
  void theDocumentHasEveryRouteAndNoOther() {
    assertThat(OPERATIONS.stream().map(Operation::toString))
        .containsExactlyInAnyOrderElementsOf(
            SERVER.routes().stream().filter(route -> !PAGES.contains(route)).toList());
    assertThat(OPERATIONS)
        .extracting(operation -> operation.node.get("operationId").asString())
        .doesNotHaveDuplicates();
    DOCUMENT.findParents("$ref").forEach(OpenApiTest::resolve);
    assertThat(DOCUMENT.at("/servers/0/url").asString()).endsWith("127.0.0.1:" + api.port());
  }

  /** A route names the parameters that it takes when it refuses another. */
  @ParameterizedTest
  @MethodSource("operations")
  void anOperationHasEveryParameterOfItsRouteAndNoOther(Operation operation) {
    String refusal =
        api.send(operation.method, operation.examplePath() + "?zzzzzzzzzzzz", "{}")
            .problem(400)
            .text("detail");
    Matcher known = KNOWN.matcher(refusal);
    boolean takesAny = known.find();
    assertThat(takesAny || refusal.contains("takes none")).as(refusal).isTrue();
    assertThat(operation.parametersIn("query").map(OpenApiTest::nameOf))
        .containsExactlyInAnyOrder(
            takesAny ? known.group(1).replace(".", "").split(", ") : new String[0]);
    assertThat(operation.examplePath()).doesNotContain("{");
    assertThat(operation.parameters).allMatch(parameter -> parameter.has("description"));
    assertThat(operation.parametersIn("header").map(OpenApiTest::nameOf).toList())
        .matches(
            headers ->
                headers.contains("Idempotency-Key")
                    == ((operation.method.equals("POST")
                            || (operation.method.equals("PATCH")
                                && operation.path.endsWith("/entities")))
                        && !operation.path.matches("/api/tickets|.*/play.*")));
  }

  @ParameterizedTest
  @MethodSource("operations")
  void theExamplesWorkAndTheRepliesFitTheirSchemas(Operation operation) {
    runExampleOf(api, "POST /api/worlds");
    if (operation.path.startsWith("/api/sweeps/")) {
      runExampleOf(api, "POST /api/sweeps");
    }

    if (operation.node.at("/responses/200/content").has("text/event-stream")) {
      assertThat(callerOf(api, operation).statusOf("GET", operation.exampleTarget()))
          .isEqualTo(200);
    } else if (operation.bodies().isEmpty()) {
      assertDocumented(
          operation, callerOf(api, operation).send(operation.method, operation.exampleTarget()));
    } else {
      JsonNode json = operation.bodies().get("application/json");
      assertFits(json.get("example"), json.get("schema"));
      operation
          .bodies()
          .propertyStream()
          .filter(body -> body.getValue().has("example"))
          .forEach(body -> assertDocumented(operation, sendExample(api, operation, body.getKey())));
    }
  }

  private static void assertDocumented(Operation operation, Response reply) {
    JsonNode documented = operation.node.get("responses").get(String.valueOf(reply.status()));
    assertThat((Object) documented).as(reply.text()).isNotNull();

    if (reply.status() != 204) {
      String type = reply.header("Content-Type").split(";", -1)[0];
      JsonNode schema = documented.get("content").get(type).get("schema");
      if (type.equals("application/json")) {
        assertFits(json(reply), schema);
      }
    }
  }

  @Test
  void theExamplesOfSchemasAndRealProblemsFit() {
    JsonNode schemas = DOCUMENT.at("/components/schemas");
    for (JsonNode schema : schemas) {
      schema.path("examples").forEach(example -> assertFits(example, schema));
    }
    Client world = world("components: {hp: int}");
    for (Response refused :
        List.of(
            world.send("POST", "/entities", "{"),
            world.send("POST", "/entities", "hp\nlots", "Content-Type", "text/csv"))) {
      assertFits(json(refused), schemas.get("Problem"));
    }
  }

  @Test
  void swaggerUiIsServedWithItsFiles() {
    String page = "/" + api.send("GET", "/swagger-ui.html").header("Location");
    List<String> files =
        Pattern.compile("(?:src|href)=\"([\\w.-]+)\"")
            .matcher(api.send("GET", page).text())
            .results()
            .map(link -> page.replace("index.html", link.group(1)))
            .toList();
    assertThat(files).hasSize(3).allMatch(file -> api.send("HEAD", file).status() == 200);
  }
}
