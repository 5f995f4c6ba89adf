package dev.orrery.service.internal.entities;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as people have them. In the tables of these tests, ¶ ends a line. */
class DirtyFilesTest extends ServiceTest {
  private static Response post(Client world, String query, String csv) {
    return world.send(
        "POST", "/entities" + query, csv.replace('¶', '\n'), "Content-Type", "text/csv");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          | id,depth¶W17,1.5¶W18,2                 | id,key,depth¶1,W17,1.5¶2,W18,2.0          | became the entities' keys
          | id,depth¶W17,1¶W17,2                   | id,key,depth¶1,,1.0¶2,,2.0                | 'id' was ignored
          | id,key,inactive,n¶7,a,,1               | id,key,n¶1,a,1.0                          |
          | key,inactive,n¶a,yes,1                 | id,key,n¶1,a,1.0                          | 'inactive' was ignored
          | key,disabled¶a,yes¶b,no                | id,key¶2,b                                | hides 1 rows
          | key,l.a,l.b¶a,5,¶b,NA,3                | id,key,l.a,l.b¶1,a,5.0,¶2,b,,3.0          |
          | key,n,land¶a,n/a,NA¶b,2,CH             | id,key,land,n¶1,a,NA,¶2,b,CH,2.0          |
          | key,at.x,at.y¶a,1,null¶b,1,2           | id,key,at.x,at.y¶1,a,1.0,0.0¶2,b,1.0,2.0  | no value in line 2
          | code,n¶"12E3",1                        | id,key,code,n¶1,,12E3,1.0                 | in quotes
          | "code","n"¶"12E3","1"                  | id,key,code,n¶1,,12000.0,1.0              |
          | v¶1.10¶1.1                             | id,key,v¶1,,1.1¶2,,1.1                    | type=v:string
          ?type=v:string | v¶1.10¶1.1              | id,key,v¶1,,1.10¶2,,1.1                   |
          | ok¶TRUE¶false                          | id,key,ok¶1,,TRUE¶2,,false                | type=ok:bool
          | day¶2026-01-31                         | id,key,day¶1,,2026-01-31                  | type=day:timestamp
          ?type=r.at:timestamp | r.at,r.v¶2026-01-31,¶,2 | id,key,r.at,r.v¶1,,2026-01-31T00:00:00Z,¶2,,,2.0 |
          | day,tiny¶20240131,0.00001              | id,key,day,tiny¶1,,20240131,0.00001       |
          | Station Name,"Höhe, in m"¶A,1          | id,key,hohe_in_m,station_name¶1,,1.0,A    | 'Station Name' is station_name
          | Report 2026¶Station Name,Level¶A,1     | id,key,Level,station_name¶1,,1.0,A        | found in line 2
          ?map=Station+Name:key | Station Name,n¶A,1 | id,key,n¶1,A,1.0                        |
          | ,town¶ann,Bern¶bob,Basel               | id,key,town¶1,ann,Bern¶2,bob,Basel        | became the entities' keys
          | ,town¶0,Bern¶1,Basel                   | id,key,town¶1,,Bern¶2,,Basel              | only numbers the rows
          | "","mpg"¶"Mazda RX4",21                | id,key,label,mpg¶1,,Mazda RX4,21.0        | component label
          | key¶10.0.0.1¶00:1b:44¶550e8400-e29b    | id,key¶1,10.0.0.1¶2,00:1b:44¶3,550e8400-e29b |
          """)
  void aFileComesOutAsItsAuthorMeantOrWithAWarning(
      String query, String csv, String exported, String warning) {
    Client world = world("");
    Response reply = post(world, query == null ? "" : query, csv);
    reply.expect(201);
    assertThat(world.send("GET", "/entities?format=csv").text())
        .isEqualTo(exported.replace("¶", "\r\n") + "\r\n");
    if (warning == null) {
      assertThat(reply.text()).doesNotContain("warnings");
    } else {
      assertThat(reply.text()).contains(warning);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          | ann,1.5¶bob,2.5      | no header
          | {"a": 1}             | no header
          | key¶12E3             | cannot be a number
          ?map=Nme:key | Name¶a  | Did you mean 'Name'
          ?type=hp:string | hp¶1 | cannot become string
          """)
  void whatCannotBeMeantIsRefusedWithItsCause(String query, String csv, String cause) {
    Client world = world("components: {hp: int}");
    assertThat(post(world, query == null ? "" : query, csv).problem(422).text("detail"))
        .contains(cause);
  }

  @Test
  void laterFilesMeetWhatIsThere() {
    Client world = world("components: {gun: {ammo: int, range: float}}");
    assertThat(post(world, "", "gun.ammo,gun.range¶NA,2").expect(201).text("warnings/0"))
        .contains("type=gun.ammo:int?");
    post(world, "?type=gun.ammo:int?", "gun.ammo,gun.range¶NA,2").expect(201);
    world.components(2).is("{gun: {ammo: null, range: 2}}");
    post(world, "", "id,l.a,l.b¶W17,1,2").expect(201);
    assertThat(post(world, "", "id,l.a¶W17,1").expect(201).text("warnings/0")).contains("ignored");
    post(world, "?upsert", "id,l.a,l.b¶W17,3,¶W18,4,").expect(201);
    world.components("W17").is("{l: {a: 3, b: 2}}");
    world.components("W18").is("{l: {a: 4, b: null}}");
  }

  @Test
  void anEditedExportWithoutKeysIsToldToComeAsAFeed() {
    Client world = world("entities: [{components: {hp: 1}}]");
    assertThat(post(world, "?upsert", "id,key,hp¶1,,5").expect(201).text("warnings/0"))
        .contains("PATCH");
    world
        .send("PATCH", "/entities", "id,key,hp\n1,,5", "Content-Type", "text/csv")
        .expect(200)
        .is("{tick: 0, applied: 1, rejected: []}");
    world.components(1).is("{hp: 5}");
  }

  @ParameterizedTest
  @CsvSource({"21.5, null", "null, 21.5"})
  void aNumberAndNullAreTakenInEitherOrder(String first, String second) {
    Client world = world("");
    world.spawn(
        "[{components: {r: {temp: %s}}}, {components: {r: {temp: %s}}}]".formatted(first, second));
    world.get("/entities?where=" + Client.encode("r.temp > 20")).has("{total: 1}");
    world.eval("entities(r).avg(o, o.r.temp)").is("21.5");
    world.eval("entities(r).filter(o, o.r.temp == 21.5).map(o, round(2 * o.r.temp))").is("[43]");
  }

  @Test
  void aDryRunShowsWhatAnImportWouldMakeAndLeavesNoTrace() {
    Client world = world("");
    Tree before = world.get("/checksum");
    Tree preview =
        world
            .send(
                "POST",
                "/entities?dryRun&type=n:int",
                "key,Höhe,n\na,1.5,\nb,2,7\n",
                "Content-Type",
                "text/csv")
            .expect(200);
    preview.has("{count: 2, components: {hohe: float, n: int}}");
    preview.at("entities/1").has("{key: b, components: {hohe: 2, n: 7}}");
    assertThat(preview.text("warnings/0")).contains("Höhe");
    assertThat(world.get("/checksum")).isEqualTo(before);
  }

  @Test
  void aMergePatchKeepsTheOtherMembersOfJson() {
    Client world =
        world(
            "components: {cfg: json}, entities: [{key: a, components: {cfg: {mode: eco, net: {ssid: x, channel: 3}}}}]");
    String patch = "{\"components\": {\"cfg\": {\"mode\": null, \"net\": {\"channel\": 6}}}}";
    world
        .send("PATCH", "/entities/a", patch, "Content-Type", "application/merge-patch+json")
        .expect(200)
        .at("components")
        .is("{cfg: {net: {ssid: x, channel: 6}}}");
    world
        .send("PATCH", "/entities/a", patch)
        .expect(200)
        .at("components")
        .is("{cfg: {mode: null, net: {channel: 6}}}");
  }

  @Test
  void exportsShowFieldsWarnInAHeaderAndQuoteWhatOldYamlMisreads() {
    Client world =
        world(
            "resources: {a: 'no', b: '12:30', c: '=', d: 1e10}, entities: [{components: {ant: {angle: 1, load: 2}, hp: 3}}]");
    Response csv = world.send("GET", "/entities?format=csv&select=ant.angle,hp&without=hpp");
    assertThat(csv.text()).isEqualTo("id,key,ant.angle,hp\r\n1,,1.0,3.0\r\n");
    assertThat(Tree.parse(csv.header("Orrery-Warnings")).text("0")).contains("'hpp'");
    assertThat(world.send("GET", "/spec?format=yaml").text())
        .contains("'no'", "'12:30'", "'='", "1.0E+10");
  }
}
