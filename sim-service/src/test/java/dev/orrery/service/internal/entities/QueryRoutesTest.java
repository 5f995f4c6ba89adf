package dev.orrery.service.internal.entities;

import static dev.orrery.service.testing.Client.encode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import dev.orrery.spec.internal.data.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueryRoutesTest extends ServiceTest {
  @Test
  void filtersGroupsAndSelectNarrowAQuery() {
    Client world =
        world(
            "groups: {free: {with: [at], without: [frozen]}}, entities: [{key: a, components: {at: 0, hp: 1}}, {key: b, components: {at: 1, frozen: {}}}, {key: c, components: {hp: 2}}]");
    world.keys("/entities?with=at").is("[a, b]");
    world.keys("/entities?with=at,hp").is("[a]");
    world.keys("/entities?without=at").is("[c]");
    world.get("/entities?group=free&select=hp").at("entities").each("components").is("[{hp: 1}]");
    world.patch("b", "{frozen: null}");
    world.get("/groups/free").has("{name: free, with: [at], without: [frozen], total: 2}");
    world.send("DELETE", "/components/frozen").problem(409);
    world.send("PUT", "/groups/mortal", "{with: [hp]}").expect(201);
    world.get("/groups/mortal?limit=0").has("{total: 2, entities: []}");
    world.delete("/groups/mortal");
    world.send("GET", "/groups/mortal").problem(404);
  }

  @Test
  void pagesCoverEveryMatchOnceInIdOrder() {
    Client world = world("");
    String specs =
        IntStream.range(0, 250)
            .mapToObj(n -> "{components: {c" + n % 3 + ": {}}}")
            .collect(Collectors.joining(", ", "[", "]"));
    List<Tree> ids = world.send("POST", "/entities", specs).expect(201).at("ids").elements();
    List<Tree> seen = new ArrayList<>();
    for (Object after = 0; after != null; ) {
      Tree page = world.get("/entities?after=" + after).has("{total: 250}");
      seen.addAll(page.at("entities").each("id").elements());
      after = page.at("next").value();
    }
    assertThat(seen).isEqualTo(ids);
  }

  @Test
  void aLaterPageOfAConditionSeesTheWritesAndTicksSinceTheFirst() {
    Client world =
        world(
            "components: {n: int}, entities: [{count: 6, set: {n: index}}], rules: [{name: grow, with: [n], do: {increase: {n: 1}}}]");
    String page = "/entities?where=" + encode("n < 4") + "&limit=2&after=";
    world.get(page + 0).has("{total: 4, next: 2}");
    world.get(page + 2).has("{total: 4, next: null}").at("entities").each("id").is("[3, 4]");

    world.delete("/entities/3");
    world.get(page + 2).has("{total: 3}").at("entities").each("id").is("[4]");
    world.get(page + 0).has("{total: 3, next: 2}");
    world.post("/step");
    world.get(page + 2).has("{total: 2, entities: []}");
  }

  @Test
  void aConditionThatDrawsIsTestedAnewAtEachRequest() {
    Client world = world("entities: [{count: 1000}]");
    String page = "/entities?limit=40&where=" + encode("chance(0.5)");
    assertThat(world.get(page).at("entities").each("id"))
        .isNotEqualTo(world.get(page).at("entities").each("id"));
  }

  @Test
  void anUnknownNameMatchesNothingAndWarns() {
    Tree page = world("components: {position: vec2}, entities: [{}]").get("/entities?with=positon");
    assertThat(page.has("{total: 0}").text("warnings/0")).contains("positon", "position");
  }

  @Test
  void csvGivesEveryMatchWithAColumnForEachLeaf() {
    Client world = world("components: {at: vec2, big: int, route: list<int>, target: entity}");
    long id =
        world.spawn(
            "[{key: a, components: {at: [-1.5, NaN], big: 9007199254740993, enemy: {}, route: [1, 2], target: a}}, {count: 150}]");
    Response csv = world.send("GET", "/entities?format=csv");
    assertThat(csv.header("Content-Type")).startsWith("text/csv");
    assertThat(csv.text().lines())
        .hasSize(152)
        .startsWith(
            "id,key,at.x,at.y,big,route,target,enemy",
            id + ",a,-1.5,NaN,9007199254740993,\"[1,2]\",a,true",
            (id + 1) + ",,,,,,,");
    assertThat(world.send("GET", "/entities", "", "Accept", "text/csv").text())
        .isEqualTo(csv.text());
  }

  @Test
  void csvGuardsTextThatASpreadsheetWouldRun() {
    Client world = world("");
    Map<String, String> cells =
        Map.of(
            "=1+1",
            "'=1+1",
            "-1",
            "'-1",
            " @x",
            "' @x",
            "'+1",
            "''+1",
            "a;=1",
            "\"a;=1\"",
            "\"a\"\nb",
            "\"\"\"a\"\"\nb\"",
            "",
            "\"\"",
            "it's",
            "it's");
    cells.forEach(
        (text, cell) -> {
          long id = world.spawn(Json.toText(Map.of("components", Map.of("note", text))));
          assertThat(world.send("GET", "/entities?format=csv").text())
              .endsWith(id + ",," + cell + "\r\n");
        });
  }
}
