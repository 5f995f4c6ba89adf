package com.example.skirmish;

import static com.example.skirmish.Running.BEARER;
import static com.example.skirmish.Running.PLAYER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.Orrery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.info.BuildProperties;

/** The application as it stands, with a token for Orrery's routes. */
class EmbeddingTest {
  @TempDir private static Path folder;
  private static Running game;

  @BeforeAll
  static void start() {
    game = new Running(SkirmishApplication.class, folder, Running.WITH_TOKEN);
  }

  @AfterAll
  static void stop() {
    game.close();
  }

  @Test
  void bothKindsOfRouteSeeOneWorldAndEachKeepsItsJson() {
    String id =
        game.send(
                "POST /soldiers", PLAYER, "{\"team_name\": \"red\", \"at\": {\"x\": 1, \"y\": 1}}")
            .substring(4);
    assertThat(game.send("POST /api/worlds/field/step?ticks=3", BEARER, ""))
        .startsWith("200")
        .contains("\"entityCount\":5");
    assertThat(game.get("/soldiers/" + id, PLAYER))
        .isEqualTo("200 {\"max_points\":20,\"points\":20}");
    assertThat(game.get("/api/worlds/field/entities/" + id, BEARER)).contains("\"maxPoints\":20");

    String form = "application/x-www-form-urlencoded";
    assertThat(game.send("POST /attacks", PLAYER, "target=2&soldier=" + id, "Content-Type", form))
        .isEqualTo("200 true");
    assertThat(game.get("/api/worlds/field/entities/" + id, BEARER))
        .contains("\"order\":{\"task\":{\"attack\":{\"target\":2}}}");
    assertThat(game.get("/losses/red", PLAYER)).isEqualTo("200 0");
    assertThat(game.beans.getBean(Orrery.class).worldNames()).containsExactly("field");
  }

  @Test
  void eachCredentialOpensItsOwnRoutesOnly() {
    assertThat(game.get("/", null)).isEqualTo("200 Welcome to the skirmish");
    for (String path :
        List.of("/soldiers/1", "/actuator/health", "/api/tickets", "/api/worldsfair")) {
      assertThat(game.get(path, BEARER)).startsWith("401").doesNotContain("orrery");
    }
    assertThat(game.get("/api/worlds", PLAYER)).startsWith("401").contains("urn:orrery");
    assertThat(game.get("/api/%77orlds", PLAYER)).startsWith("401").contains("urn:orrery");
    assertThat(game.get("/actuator/health", PLAYER)).startsWith("200");
    for (String page : List.of("/explorer/", "/orrery/swagger-ui/index.html")) {
      assertThat(game.get(page, null)).startsWith("401");
      assertThat(game.get(page, PLAYER)).startsWith("200");
    }
    assertThat(game.get("/orrery/openapi.json", BEARER)).startsWith("200");
    assertThat(game.send("POST /api/tickets", BEARER, "{\"world\": \"w\"}")).startsWith("200");
  }

  @Test
  void theUsualPathsAndErrorsRemainTheApplications() {
    for (String path : List.of("/v3/api-docs", "/swagger-ui.html", "/actuator/prometheus")) {
      assertThat(game.get(path, PLAYER)).startsWith("404").contains("\"timestamp\"");
    }
    assertThat(game.send("POST /soldiers", PLAYER, "{")).startsWith("400").doesNotContain("orrery");
  }

  @Test
  void itsDataSourceMigrationsAndBuildInfoAreItsOwn() {
    assertThat(game.beans.getBeansOfType(DataSource.class)).hasSize(1);
    assertThat(game.beans.getBean(Flyway.class).info().all())
        .extracting(migration -> migration.getScript())
        .containsExactly("V1__fallen.sql");
    assertThat(game.beans.getBeansOfType(BuildProperties.class)).isEmpty();
    assertThat(folder).isNotEmptyDirectory();
  }

  @Test
  void theManualQuotesItsSettings() throws IOException {
    List<String> snippets =
        Pattern.compile("(?s)```properties\\R(.*?)```")
            .matcher(Files.readString(Path.of("../../docs/spring.md")))
            .results()
            .map(snippet -> snippet.group(1))
            .toList();
    assertThat(snippets).isNotEmpty();
    assertThat(Files.readString(Path.of("src/main/resources/application.properties")))
        .contains(snippets);
  }
}
