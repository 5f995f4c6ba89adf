package dev.orrery.service.internal.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.TestServer;
import dev.orrery.service.testing.Tree;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class TokensTest {
  private static final String READ = "reading-7f3a9c1d5e2b8046";
  private static final String WRITE = "writing-1b6e0d4f9a7c3852";
  private static final String SPARE = "spare-90c2e7a41f6d5b38";
  private static final String PASSWORD = "stored-4e8b";

  /** What each route needs. … is /api/worlds/{world}. */
  private static final String ROUTES =
      """
      read  GET        /api/worlds
      write POST       /api/worlds
      read  GET        … …/spec …/systems …/checksum …/eval …/samples …/tree …/events …/frames
      write PATCH      …
      write DELETE     …
      write POST       …/pause …/resume …/step …/run …/rules/{name}/run …/entities
      read  GET        …/entities …/entities/{entity} …/entities/{entity}/components/{name}
      write PATCH      …/entities/{entity}
      write DELETE     …/entities/{entity} …/entities/{entity}/children
      write PUT,DELETE …/entities/{entity}/components/{name} …/entities/{entity}/children/{child}
      read  GET        …/entities/{entity}/hierarchy …/entities/{entity}/children
      read  GET        …/components …/resources …/prefabs …/groups …/rules …/probes
      read  GET        …/components/{name} …/resources/{name} …/prefabs/{name}
      read  GET        …/groups/{name} …/rules/{name} …/probes/{name}
      write PUT,DELETE …/components/{name} …/resources/{name} …/prefabs/{name}
      write PUT,DELETE …/groups/{name} …/rules/{name} …/probes/{name}
      read  GET        …/graphs …/graphs/{graph}/relations …/graphs/{graph}/join
      read  GET        …/graphs/{graph}/relations/{start}/{end}
      write PUT,DELETE …/graphs/{graph}/relations/{start}/{end}
      read  GET        …/layers …/functions …/invariants
      read  GET        …/layers/{name} …/functions/{name} …/invariants/{name}
      write PUT,DELETE …/layers/{name} …/functions/{name} …/invariants/{name}
      read  GET        …/tables …/tables/{name} …/origin /api/sweeps/{sweep}/tables/{table}
      write PUT,DELETE …/tables/{name}
      write PUT        …/origin
      write POST       …/restart /api/sweeps/{sweep}/stop
      read  GET        …/snapshot …/frame …/series …/entities/{entity}/history
      write PATCH      …/entities
      write POST       …/fork …/salvage
      read  GET        /api/sweeps /api/sweeps/{sweep} /api/sweeps/{sweep}/results
      write POST       /api/sweeps
      write DELETE     /api/sweeps/{sweep}
      read  GET        /api/examples /api/examples/{name} /v3/api-docs /orrery/openapi.json
      read  POST       /api/tickets
      write POST       …/players
      play  GET,DELETE …/play
      play  POST       …/play/{rule}
      none  GET        /orrery/player.js /orrery/player.d.ts
      none  GET        / /explorer/{*path} /explorer/index.html /orrery/world.schema.json
      none  GET        /swagger-ui.html /orrery/swagger-ui/index.html
      none  GET,HEAD   /actuator/health /actuator/health/liveness /actuator/health/readiness
      read  GET,HEAD   /actuator /actuator/info /actuator/metrics /actuator/prometheus /actuator/worlds
      read  GET        /no/such/route
      write POST       /no/such/route /explorer/index.html /actuator/health
      """;

  private static TestServer server;

  private final Client stranger = server.client();
  private final Client writer = stranger.bearing(WRITE);

  record Row(String needs, String method, String path) {}

  @BeforeAll
  static void start() {
    server =
        new TestServer(
            "orrery.access.read-tokens=" + READ,
            "orrery.access.write-tokens=" + SPARE + "," + WRITE,
            "orrery.access.allowed-origins=https://app.example.com",
            "orrery.store.password=" + PASSWORD,
            "management.endpoints.web.exposure.include=*",
            "management.endpoint.env.show-values=always",
            "management.endpoint.configprops.show-values=always");
    server.client().bearing(WRITE).createWorld("w", "");
    server.client().bearing(WRITE).createWorld("other", "");
  }

  @AfterAll
  static void stop(CapturedOutput log) {
    server.close();
    assertThat(log.getAll()).doesNotContain(READ, WRITE, SPARE, " WARN ", "\tat ");
  }

  static List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (String line : ROUTES.replace("…", "/api/worlds/{world}").lines().toList()) {
      List<String> words = List.of(line.split(" +"));
      for (String method : words.get(1).split(",", -1)) {
        words.stream().skip(2).forEach(path -> rows.add(new Row(words.get(0), method, path)));
      }
    }
    return rows;
  }

  @Test
  void everyRouteHasARow() {
    assertThat(server.routes())
        .hasSizeGreaterThan(60)
        .isSubsetOf(rows().stream().map(row -> row.method + " " + row.path).toList());
  }

  /** The paths name nothing, so a request that is let in changes nothing either. */
  @ParameterizedTest
  @MethodSource("rows")
  void aRouteLetsInWhomItsRowSays(Row row) {
    String path = row.path.replaceAll("\\{\\*?\\w+}", "absent");
    List<String> answers =
        Stream.of(null, "wrong", READ, WRITE)
            .map(token -> stranger.bearing(token).send(row.method, path).status())
            .map(status -> status == 401 || status == 403 || status >= 500 ? "" + status : "in")
            .toList();
    assertThat(String.join(" ", answers))
        .isEqualTo(
            Map.of(
                    "none",
                    "in in in in",
                    "read",
                    "401 401 in in",
                    "write",
                    "401 401 403 in",
                    "play",
                    "401 401 401 401")
                .get(row.needs));
  }

  @Test
  void aRefusalIsAProblemThatSaysWhatToSend() {
    Response none = stranger.send("GET", "/api/worlds");
    assertThat(none.problem(401).text("detail")).contains("Authorization: Bearer");
    assertThat(none.header("WWW-Authenticate")).isEqualTo("Bearer realm=\"orrery\"");
    Response wrong = stranger.bearing(WRITE + "x").send("GET", "/api/worlds");
    assertThat(wrong.problem(401).text("detail")).contains("not one of").doesNotContain(WRITE);
    assertThat(wrong.header("WWW-Authenticate")).endsWith("error=\"invalid_token\"");
    assertThat(stranger.bearing(READ).send("DELETE", "/api/worlds/w").problem(403).text("detail"))
        .contains("write-tokens");
    assertThat(writer.send("GET", "/api/worlds/w").header("Set-Cookie")).isNull();
  }

  @Test
  void aTokenCountsWholeAndInItsHeaderOnly() {
    stranger.send("GET", "/api/worlds", "", "Authorization", "bearer  " + SPARE).expect(200);
    for (String header : List.of(WRITE, "Basic " + WRITE, "Bearer", "Bearer " + READ + " x")) {
      stranger.send("GET", "/api/worlds", "", "Authorization", header).problem(401);
    }
    stranger.bearing(WRITE.substring(0, 20)).send("GET", "/api/worlds").problem(401);
    for (String parameter : List.of("token", "access_token", "ticket")) {
      stranger.send("GET", "/api/worlds/w/events?" + parameter + "=" + WRITE).problem(401);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/explorer/../api/worlds",
        "/explorer/%2e%2e/api/worlds",
        "/actuator/health/../worlds",
        "/actuator/health;/../worlds",
        "//api/worlds"
      })
  void aFreePathLeadsNowhereElse(String path) {
    assertThat(stranger.statusOf("GET", path)).isEqualTo(400);
  }

  @Test
  void healthShowsItsDetailsToATokenOnly() {
    assertThat(stranger.send("GET", "/actuator/health").text()).doesNotContain("components");
    assertThat(stranger.send("GET", "/actuator/health/worlds").status()).isEqualTo(404);
    stranger
        .bearing(READ)
        .get("/actuator/health")
        .at("components/worlds/details")
        .has("{count: 2}");
  }

  @Test
  void actuatorShowsNoTokenEvenWhenToldToShowValues() {
    for (String endpoint : List.of("env", "configprops")) {
      assertThat(writer.send("GET", "/actuator/" + endpoint).text())
          .contains("https://app.example.com")
          .doesNotContain(READ, WRITE, SPARE, PASSWORD);
    }
  }

  @Test
  void withTokensAnyHostAndOriginMayCallAndAPreflightNeedsNone() {
    assertThat(
            writer.statusOf(
                "POST", "/api/worlds/w/pause", "Host: sim.example", "Origin: https://a.example"))
        .isEqualTo(200);
    String[] site = {"Origin", "https://app.example.com", "Access-Control-Request-Method", "PUT"};
    assertThat(stranger.send("OPTIONS", "/api/worlds", "", site).status()).isEqualTo(200);
    // The page must be able to read that it needs a token.
    assertThat(stranger.send("GET", "/api/worlds", "", site).header("Access-Control-Allow-Origin"))
        .isEqualTo("https://app.example.com");
  }

  @Test
  void aTicketOpensTheStreamsOfItsWorldAndNothingElse() {
    Tree issued = stranger.bearing(READ).send("POST", "/api/tickets", "{world: w}").expect(200);
    assertThat(Duration.between(Instant.now(), Instant.parse(issued.text("expiresAt"))))
        .isBetween(Duration.ofMinutes(715), Duration.ofHours(12));
    String ticket = "ticket=" + issued.text("ticket");
    Client world = new Client(stranger.port(), "/api/worlds/w");
    try (EventStream events = world.stream("with=hp&" + ticket).started();
        EventStream frames = world.frames(ticket)) {
      assertThat(frames.next().name()).isEqualTo("frame");
      world.bearing(WRITE).spawn("{components: {hp: 1}}");
      events.only().is("add", "{components: {hp: 1}}");
    }
    for (String path :
        List.of("/api/worlds/other/events", "/api/worlds/w/entities", "/actuator/worlds")) {
      stranger.send("GET", path + "?" + ticket).problem(401);
    }
    stranger.send("POST", "/api/tickets?" + ticket, "{world: w}").problem(401);
    stranger.send("POST", "/api/worlds/w/events?" + ticket).problem(401);
    writer.send("POST", "/api/tickets", "{}").problem(422).has("{pointer: /world}");
  }

  @Test
  void aTicketFromElsewhereHoldsForTwelveHoursWhileItsTokenStands() {
    Instant now = Instant.now();
    Ticket old = Ticket.issue(new Token(SPARE, true), "w", now.minus(Duration.ofMinutes(715)));
    Ticket expired = Ticket.issue(new Token(SPARE, true), "w", now.minus(Duration.ofHours(12)));
    Ticket prolonged = new Ticket(old.expiresAt().plusSeconds(1), old.signature());
    Ticket withdrawn = Ticket.issue(new Token("withdrawn", true), "w", now);
    assertThat(
            Stream.of(old, expired, prolonged, withdrawn)
                .map(one -> stranger.statusOf("GET", "/api/worlds/w/events?ticket=" + one.text())))
        .containsExactly(200, 401, 401, 401);
  }

  @Test
  void actuatorOnAPortOfItsOwnIsGuardedToo() {
    try (TestServer split =
        new TestServer(
            "orrery.access.read-tokens=" + READ,
            "management.server.port=0",
            "management.server.address=127.0.0.1")) {
      Client actuator =
          new Client(Integer.parseInt(split.property("local.management.port")), "/actuator");
      actuator.get("/health").has("{status: UP}");
      actuator.send("GET", "/worlds").problem(401);
      actuator.bearing(READ).get("/worlds").is("{worlds: []}");
    }
  }
}
