package dev.orrery.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.TestServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the snippets of the pages as they stand, and expects the results that they show. */
class DocsTest extends ServiceTest {
  /** A command, with its here-document if it has one, and then its output. */
  private static final Pattern EXCHANGE =
      Pattern.compile("(?ms)^\\$ ([^\\n]*<<'END'\\n.*?^END\\n|[^\\n]*\\n)(.*?)(?=^\\$ |^```)");

  private static final String SEPARATOR = "--next--";

  @TempDir private Path folder;

  private static String page(String name) throws IOException {
    return Files.readString(Path.of("../docs", name)).replace("\r\n", "\n");
  }

  private static List<MatchResult> find(String pattern, String text) {
    List<MatchResult> found = Pattern.compile(pattern).matcher(text).results().toList();
    assertThat(found).as(pattern).isNotEmpty();
    return found;
  }

  /** Runs a page's commands in one shell. In their output, … stands for any part of a line. */
  private void replay(String page) throws IOException {
    replay(page, api);
  }

  private void replay(String page, Client service) throws IOException {
    assumeTrue(File.separatorChar == '/', "The commands are for a POSIX shell");
    List<MatchResult> exchanges = EXCHANGE.matcher(page).results().toList();
    assertThat(exchanges).hasSameSizeAs(find("(?m)^\\$ ", page));
    String script =
        exchanges.stream()
            .map(exchange -> exchange.group(1).replace(":8080", ":" + service.port()))
            .map(command -> command.replace("$TOKEN", String.valueOf(service.token())))
            .collect(Collectors.joining("echo " + SEPARATOR + "\n"));
    try (Child shell = new Child(folder, "sh", "-ec", script)) {
      assertThat(shell.awaitExit()).as(shell.output()).isZero();
      String[] outputs = shell.output().replace("\r\n", "\n").split(SEPARATOR, -1);
      assertThat(outputs).hasSameSizeAs(exchanges);
      for (int i = 0; i < outputs.length; i++) {
        String shown =
            Stream.of(exchanges.get(i).group(2).strip().split("…", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*"));
        assertThat(outputs[i].strip()).as(exchanges.get(i).group(1)).matches(shown);
      }
    }
  }

  @Test
  void theTutorialGoesAsItSays() throws IOException {
    replay(page("tutorial.md"));
  }

  @Test
  void theGameGuideGoesAsItSays() throws IOException {
    replay(page("guide-game.md"));
  }

  @Test
  void theTwinGuideGoesAsItSays() throws IOException {
    replay(page("guide-twin.md"));
  }

  @Test
  void theOperatorGuideGoesAsItSays() throws IOException {
    String token = "0f1e2d3c4b5a69788796";
    try (TestServer guarded = new TestServer("orrery.access.write-tokens=" + token)) {
      replay(page("guide-operator.md"), guarded.client().bearing(token));
    }
  }

  @Test
  void aTableGoesInAndOutAsItsPageShows() throws IOException {
    replay(page("csv.md"));
  }

  @Test
  void tokensAndTicketsWorkAsTheirPageShows() throws IOException {
    String token = "0f1e2d3c4b5a69788796";
    try (TestServer guarded = new TestServer("orrery.access.write-tokens=" + token)) {
      replay(page("access.md"), guarded.client().bearing(token));
    }
  }

  @Test
  void theRulesDoWhatTheirPageShows() throws IOException {
    replay(page("rules.md"));
  }

  @Test
  void tablesWorkAsTheirPageShows() throws IOException {
    replay(page("tables.md"));
  }

  @Test
  void aPlayerPlaysAsItsPageShows() throws IOException {
    replay(page("players.md"));
  }

  @Test
  void feedsAndThePastWorkAsTheirPagesShow() throws IOException {
    replay(page("feeds.md"));
    replay(page("past.md"));
  }

  @Test
  void theSampleTwinGoesAsItsPageSays() throws IOException {
    for (String file : List.of("plant.yaml", "assets.csv")) {
      Files.copy(Path.of("../samples/twin", file), folder.resolve(file));
    }
    replay(page("../samples/twin/README.md"));
  }

  @Test
  void layersWorkAsTheirPageShows() throws IOException {
    replay(page("layers.md"));
  }

  @Test
  void theExampleOfEachVerbIsAccepted() throws IOException {
    Client world =
        world(
            """
            components: {hp: {now: int, max: int}, foe: entity, alert: tag, position: vec2, since: int},
            prefabs: {egg: {}}, space: {size: [4, 4]}, layers: {scent: float},
            rules: [{name: wake, args: {}, with: hp, do: []}]""");
    List<MatchResult> rows = find("(?m)^\\| `(\\w+)` \\| `(.*?\\1: .*?)` \\|", page("rules.md"));
    assertThat(rows).hasSize(10);
    for (MatchResult row : rows) {
      world
          .send(
              "PUT",
              "/rules/" + row.group(1),
              (row.group(1).equals("diffuse") ? "" : "with: [hp]\n") + "do:\n  - " + row.group(2))
          .expect(201);
    }
  }

  @Test
  void eachExpressionHasTheValueBesideIt() throws IOException {
    String page = page("expressions.md");
    replay(page);
    Client garden = new Client(api.port(), "/api/worlds/garden");
    Assertions.assertAll(
        find("(?m)\\| `([^`]+)` \\| `([^`]+)` \\|$", page).stream()
            .map(
                row ->
                    () ->
                        garden
                            .get("/eval?self=ant&expr=" + Client.encode(row.group(1)))
                            .at("value")
                            .is("%s", row.group(2))));
  }

  private String runShellBlock(String page) throws IOException {
    assumeTrue(File.separatorChar == '/', "The commands are for a POSIX shell");
    String lines =
        find("(?s)```sh\\n(.*?)```", page).get(0).group(1).replace(":8080", ":" + api.port());
    try (Child shell = new Child(folder, "sh", "-ec", lines)) {
      assertThat(shell.awaitExit()).as(shell.output()).isZero();
      return shell.output();
    }
  }

  @Test
  void theLinesOfTheStoreForkAndCopyAWorld() throws IOException {
    assertThat(runShellBlock(page("store.md")))
        .contains(api.get("/api/worlds/base/checksum").text("checksum"));
    api.get("/api/worlds/what-if").has("{tick: 20, seed: 2}");
  }

  @Test
  void theLinesOfSweepsGiveATable() throws IOException {
    assertThat(runShellBlock(page("sweeps.md")).lines())
        .contains("run,seed,contagion,tick,healthy,immune,sick,error", "5,2,0.1,0,1990,0,10,");
    api.delete("/api/sweeps/spread");
  }

  @Test
  void theSpecOnItsPageMakesTwoTanks() throws IOException {
    String spec = find("(?s)```yaml\\n(.*?)```", page("specs.md")).get(0).group(1);
    api.send("POST", "/api/worlds", spec).expect(201).has("{entityCount: 6}");
    api.get("/api/worlds/garage/entities?with=hp")
        .at("entities")
        .each("components/hp")
        .is("[{now: 1, max: 9}, {now: 1, max: 9}]");
  }
}
