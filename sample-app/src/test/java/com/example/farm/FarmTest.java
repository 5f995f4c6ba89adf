package com.example.farm;

import static com.example.farm.Running.BEARER;
import static com.example.farm.Running.FARMER;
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
class FarmTest {
  @TempDir private static Path folder;
  private static Running farm;

  @BeforeAll
  static void start() {
    farm = new Running(FarmApplication.class, folder, Running.WITH_TOKEN);
  }

  @AfterAll
  static void stop() {
    farm.close();
  }

  @Test
  void bothKindsOfRouteSeeOneWorldAndEachKeepsItsJson() {
    String id =
        farm.send("POST /crops", FARMER, "{\"kind\": \"rye\", \"height_cm\": 5}").substring(4);
    assertThat(farm.send("POST /api/worlds/field/step?ticks=3", BEARER, ""))
        .startsWith("200")
        .contains("\"entityCount\":1");
    assertThat(farm.get("/crops/" + id, FARMER))
        .isEqualTo("200 {\"kind\":\"rye\",\"height_cm\":8}");
    assertThat(farm.get("/api/worlds/field/entities/" + id, BEARER)).contains("\"heightCm\":8");
    String form = "application/x-www-form-urlencoded";
    assertThat(farm.send("POST /harvests", FARMER, "id=" + id, "Content-Type", form))
        .isEqualTo("200 8");
    assertThat(farm.beans.getBean(Orrery.class).worldNames()).containsExactly("field");
  }

  @Test
  void eachCredentialOpensItsOwnRoutesOnly() {
    assertThat(farm.get("/", null)).isEqualTo("200 Welcome to the farm");
    for (String path : List.of("/crops/1", "/actuator/health", "/api/tickets", "/api/worldsfair")) {
      assertThat(farm.get(path, BEARER)).startsWith("401").doesNotContain("orrery");
    }
    assertThat(farm.get("/api/worlds", FARMER)).startsWith("401").contains("urn:orrery");
    assertThat(farm.get("/api/%77orlds", FARMER)).startsWith("401").contains("urn:orrery");
    assertThat(farm.get("/actuator/health", FARMER)).startsWith("200");
    for (String page : List.of("/explorer/", "/orrery/swagger-ui/index.html")) {
      assertThat(farm.get(page, null)).startsWith("401");
      assertThat(farm.get(page, FARMER)).startsWith("200");
    }
    assertThat(farm.get("/orrery/openapi.json", BEARER)).startsWith("200");
    assertThat(farm.send("POST /api/tickets", BEARER, "{\"world\": \"w\"}")).startsWith("200");
  }

  @Test
  void theUsualPathsAndErrorsRemainTheApplications() {
    for (String path : List.of("/v3/api-docs", "/swagger-ui.html", "/actuator/prometheus")) {
      assertThat(farm.get(path, FARMER)).startsWith("404").contains("\"timestamp\"");
    }
    assertThat(farm.send("POST /crops", FARMER, "{")).startsWith("400").doesNotContain("orrery");
  }

  @Test
  void itsDataSourceMigrationsAndBuildInfoAreItsOwn() {
    assertThat(farm.beans.getBeansOfType(DataSource.class)).hasSize(1);
    assertThat(farm.beans.getBean(Flyway.class).info().all())
        .extracting(migration -> migration.getScript())
        .containsExactly("V1__harvest.sql");
    assertThat(farm.beans.getBeansOfType(BuildProperties.class)).isEmpty();
    assertThat(folder).isNotEmptyDirectory();
  }

  @Test
  void theManualQuotesThisApplication() throws IOException {
    String sources = "";
    for (String file :
        List.of(
            "java/com/example/farm/Growth.java",
            "java/com/example/farm/FarmController.java",
            "resources/application.properties")) {
      sources += Files.readString(Path.of("src/main", file));
    }
    List<String> snippets =
        Pattern.compile("(?s)```(?:java|properties)\\R(.*?)```")
            .matcher(Files.readString(Path.of("../docs/spring.md")))
            .results()
            .map(snippet -> snippet.group(1).replaceAll("\\s", ""))
            .toList();
    assertThat(snippets).hasSize(3);
    assertThat(sources.replaceAll("\\s", "")).contains(snippets);
  }
}
