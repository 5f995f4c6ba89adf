package dev.orrery.service.internal.entities;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableRoutesTest extends ServiceTest {
  private static final String OVENS =
      """
     components: {heat: int}, entities: [{key: a, components: {heat: 0}}, {components: {heat: 5}}],
     rules: [{name: warm, with: [heat], where: heat < 6, do: [{increase: {heat: 1}}]}],""";

  private static Tree heats(Client world, String query) {
    return world.get("/tables/t" + query).at("rows").each("3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
     every: 2                     | [0, 5, 2, 6]
     every: end                   | [3, 6]
     every: change                | [0, 5, 1, 6, 2, 3]
     where: heat < 3              | [0, 1, 2]
     keep: 3                      | [6, 3, 6]
     """)
  void aTableHasTheRowsThatItAsksFor(String key, String heats) {
    Client world = world(OVENS + "tables: {t: {with: [heat], columns: {heat: heat}, " + key + "}}");
    world.post("/step?ticks=3");
    heats(world, "").is(heats);
  }

  @Test
  void rowsAreChosenByTickAndEntityAndCsvTellsOfDroppedOnes() {
    Client world =
        world(
            OVENS
                + "tables: {t: {with: [heat], columns: {heat: heat, text: \"'=' + self.key\"}, keep: 9}}");
    for (int step = 0; step < 4; step++) {
      world.post("/step");
    }
    heats(world, "?entity=a&from=2&to=3").is("[2, 3]");
    heats(world, "?entity=2&to=1").is("[5, 6]");
    assertThat(world.get("/tables/t?limit=2").at("rows").elements())
        .isEqualTo(world.get("/tables/t").at("rows").elements().subList(0, 2));
    Response csv = world.send("GET", "/tables/t?format=csv&from=4");
    assertThat(csv.text()).isEqualTo("tick,id,key,heat,text\r\n4,1,a,4,'=a\r\n4,2,,6,\r\n");
    assertThat(csv.header("Orrery-Dropped-Rows")).isEqualTo("1");
  }

  @Test
  void eventsOfSetUpAndOfWritesAreRowsWithAllTheirColumns() {
    Client world =
        world(
            OVENS + "setup: {do: {emit: {event: hot, data: {id: 7}}}}, tables: {t: {event: hot}}");
    world.post("/step");
    world.run(
        "{with: [heat], where: heat < 3, do: [{emit: {event: hot, data: {heat: heat}}}, {emit: {event: other}}]}");
    world
        .get("/tables/t")
        .is(
            "{columns: [tick, id, key, data.id, heat], rows: [[0, null, null, 7, null], [1, 1, a, null, 1]], dropped: 0}");
  }

  @Test
  void aReplacedTableKeepsItsRowsAndADeletedOneDoesNot() {
    Client world =
        world(OVENS + "tables: {t: {with: [heat], where: heat < 3, columns: {heat: heat}}}");
    String twice = "{with: [heat], where: heat < 3, columns: {twice: 2 * heat}}";
    world.send("PUT", "/tables/t", twice).expect(200);
    world.post("/step");
    world
        .get("/tables/t")
        .has(
            "{columns: [tick, id, key, twice, heat], rows: [[0, 1, a, null, 0], [1, 1, a, 2, null]]}");
    world.delete("/tables/t");
    world.send("GET", "/tables/t").problem(404);
    world.send("PUT", "/tables/t", twice).expect(201);
    world.post("/step");
    world.get("/tables/t").has("{rows: [[2, 1, a, 4]], dropped: 0}");
  }

  @Test
  void aForkBeginsItsOwnRowsWithAllEntities() {
    Client world =
        world(OVENS + "tables: {t: {with: [heat], columns: {heat: heat}, every: change}}");
    world.post("/step?ticks=3");
    world.send("POST", "/fork", "{name: f}").expect(201);
    api.world("f").post("/step");
    heats(api.world("f"), "").is("[3, 6, 4]");
  }

  @Test
  void aQueryTakesNamedColumns() {
    Client world = world(OVENS);
    String query =
        "/entities?select=heat&sort=-heat&column=hot:" + Client.encode("heat > 1 ? 'yes' : 'no'");
    world.get(query).at("entities").each("columns").is("[{hot: 'yes'}, {hot: 'no'}]");
    assertThat(world.send("GET", query + "&format=csv").text())
        .isEqualTo("id,key,heat,hot\r\n2,,5,yes\r\n1,a,0,no\r\n");
    assertThat(world.send("GET", "/entities?column=heat").problem(400).text("detail"))
        .contains("name:expression");
  }

  @Test
  void aReplacedTableOfChangesBeginsWithAllEntities() {
    String table = "{with: [heat], where: heat > 4, columns: {hot: heat > 4}, every: change}";
    Client world = world(OVENS + "tables: {t: " + table + "}");
    world.send("PUT", "/tables/t", table).expect(200);
    world.post("/step");
    world.get("/tables/t").at("rows").each("0").is("[0, 1]");
  }
}
