package dev.orrery.service.internal.entities;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvImportTest extends ServiceTest {
  private static Response load(Client world, String query, String csv) {
    return world.send("POST", "/entities" + query, csv, "Content-Type", "text/csv");
  }

  @Test
  void anExportWithTreesAndRelationsComesBackTheSame() {
    String types = "components: {foe: entity, crew: list<entity>, miles: int}";
    Client world =
        world(
            types
                + """
                , entities: [
                  {key: ship, components: {foe: dock, crew: [dock, boat], disabled: {}, transform: {position: [1, 2, 3]}},
                   children: [{key: boat, components: {transform: {}}}]},
                  {key: dock}, {},
                  {components: {relation: {graph: routes, start: ship, end: dock}, miles: 9007199254740993}}]""");
    String export = "/entities?format=csv&includeInactive";
    String csv = world.send("GET", export).text();
    assertThat(csv).contains("worldTransform.position.x", "inactive");
    Client copy = api.createWorld("copy", types);
    load(copy, "", csv).expect(201);
    assertThat(copy.send("GET", export).text()).isEqualTo(csv);
  }

  @Test
  void rowsMayStartFromPrefabsAndBeLaidOverEntities() {
    Client world =
        world(
            "components: {hp: int, armed: tag}, prefabs: {tank: {components: {hp: 9, armed: {}}}}");
    load(world, "", "key,prefab,hp,armed\na,tank,,\nb,tank,3,false\n").expect(201);
    world.components("a").is("{hp: 9, armed: {}}");
    world.components("b").is("{hp: 3}");
    assertThat(
            load(world, "?upsert", "Fleet in May\nkey,hp\na,1\nb,\n")
                .expect(201)
                .text("warnings/0"))
        .contains("line 2");
    world.get("/entities").at("entities").each("components/hp").is("[1, 3]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          key,hp/b,1//taken,2    | 409 | 4 | key    | taken
          key,hp/b,1/b,2         | 409 | 3 | key    | 'b'
          key,foe/b,/c,nobody    | 422 | 3 | foe    | nobody
          key,prefab/b,tank      | 422 | 2 | prefab | tank
          key,Mana/b,/c,5        | 422 | 3 | Mana   | Mana
          hp,aim.x,aim.far/1,2,3 | 422 | 2 | aim.far | far
          key,hp/b,lots          | 422 | 2 | hp     | lots
          """)
  void aRefusalIsPlacedInTheFileAndLeavesNoTrace(
      String csv, int status, int line, String column, String detail) {
    Client world =
        world(
            "strict: true, components: {hp: int, foe: entity, aim: {x: int}}, entities: [{key: taken}]");
    String before = world.get("/checksum").text("checksum");
    assertThat(
            load(world, "", csv.replace('/', '\n'))
                .problem(status)
                .at("errors/0")
                .has("{line: %s, column: %s}", line, column)
                .text("detail"))
        .contains(detail);
    world.get("/checksum").has("{checksum: '%s'}", before);
  }

  @Test
  void anImportThatIsRepeatedWithItsKeyIsDoneOnce() {
    Client world = world("");
    String[] headers = {"Content-Type", "text/csv", "Idempotency-Key", "import-once"};
    for (int i = 0; i < 2; i++) {
      world.send("POST", "/entities", "key,hp\na,1", headers).expect(201).has("{ids: [1]}");
    }
    world.send("POST", "/entities", "key,hp\nb,1", headers).problem(422);
  }

  @Test
  void theSenderSaysThatItIsCsvAndInWhichCharset() {
    Client world = world("");
    byte[] latin = "city\nZürich\n".getBytes(ISO_8859_1);
    assertThat(
            world
                .sendBytes("POST", "/entities", latin, "Content-Type", "text/csv")
                .problem(400)
                .text("detail"))
        .contains("line 2", "UTF-8");
    world
        .sendBytes("POST", "/entities", latin, "Content-Type", "text/csv; charset=windows-1252")
        .expect(201);
    world.get("/entities").at("entities").each("components").is("[{city: Zürich}]");
    assertThat(world.send("POST", "/entities", "key,hp\na,1\n").problem(422).text("detail"))
        .contains("Content-Type: text/csv");
    world.send("POST", "/entities?keyPrefix=a", "{}").problem(400);
    load(new Client(api.port(), "/api/worlds/none"), "", "hp\n1").problem(404);
  }
}
