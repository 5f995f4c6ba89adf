package dev.orrery.spec.internal.data;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.Specs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntityImportTest {
  private static final String TYPES =
      """
      components: {position: vec2, hp: int, mass: float, label: string, armed: bool, enemy: tag,
        foe: entity, crew: list<entity>, route: list<vec2>, notes: json, gun: {ammo: int, aim: entity}}""";

  private final Simulation world = Specs.world(TYPES);

  private EntityImport read(byte[] body, String keyPrefix) {
    return EntityImport.read(
        body,
        ColumnTypes.of(world.world()),
        ImportOptions.plain(null, keyPrefix, new DocumentLimits(1 << 20, 8, 200, 600_000), 1000));
  }

  /** In the tables of these tests, ¶ ends a line. */
  private EntityImport read(String csv) {
    return read(csv.replace('¶', '\n').getBytes(UTF_8), "");
  }

  /** The specs go through JSON, as they do when a write is journalled. */
  private String load(EntityImport table) {
    String json = Json.toText(table.specs().value());
    Node specs = Node.root(Documents.read(json, Format.JSON, DocumentLimits.DEFAULT));
    world.spawn(EntitySpec.parseAll(specs), false);
    return contents(world);
  }

  private static Capture all(Simulation world) {
    return world.world().capture(world.world().group().toList());
  }

  private static String contents(Simulation world) {
    return Json.toText(all(world));
  }

  private static String spawned(String specs) {
    Simulation expected = Specs.world(TYPES);
    Specs.spawn(expected, specs);
    return contents(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "key,hp,mass,size,city¶a,1,1234.5,0.5,Zürich¶b,,-2,7,¶",
        "\uFEFFkey;hp;mass;size;city\r¶a;1;1234,5;0,5;Zürich\r¶b;;-2;7;\r¶",
        "sep=;¶key;hp;mass;size;city¶a;1,00;1.234,50;0,50;Zürich¶b;;−2;7;",
        "Fleet, as of 3 May;;;;¶;;;;¶key;hp;mass;size;city¶;;;;¶a;1;1\u00a0234,5;,5;Zürich¶¶b;;-2;7;¶;;;;¶",
        "Fleet¶Bern, Basel¶¶key;hp;mass;size;city¶a;1;1'234.5;0.5;Zürich¶b;;-2;7;¶",
        "key\thp\tmass\tsize\tcity\ra\t1\t1,234.5\t5e-1\tZürich\rb\t\t-2\t7\t\r\u001a",
        "\"key\",\"hp\",\"mass\",\"size\",\"city\"¶\"a\",\"1\",\"1234.5\",\"0.5\",\"Zürich\"¶\"b\",\"\",\"-2\",\"7\",\"\"",
        "Key, HP, Mass, size, city¶a, 1, 1234.5, 0.5, \"Zürich\" ¶b, , -2, 7, ¶  ¶",
        ",ID,key,hp,mass,size,city,,¶,7,a,1,1234.5,0.5,Zürich,,¶,8,b,,-2,7,¶"
      })
  void aTableAsPeopleSaveItGivesTheSameWorld(String csv) {
    assertThat(load(read(csv)))
        .isEqualTo(
            spawned(
                """
                - {key: a, components: {hp: 1, mass: 1234.5, size: 0.5, city: Zürich}}
                - {key: b, components: {mass: -2, size: 7}}"""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          zip¶8001¶01067               | [{components: {zip: '8001'}}, {components: {zip: '01067'}}]
          phone¶+41¶12                 | [{components: {phone: '+41'}}, {components: {phone: '12'}}]
          ip;hp¶192.168.100.200;1      | [{components: {ip: 192.168.100.200, hp: 1}}]
          mass;hp¶1.234;1¶0.5;1        | [{components: {mass: 1.234, hp: 1}}, {components: {mass: 0.5, hp: 1}}]
          size;hp;mass¶1 234,5;1.200;-inf | [{components: {size: 1234.5, hp: 1200, mass: -Infinity}}]
          armed,enemy¶WAHR,TRUE¶0,no   | [{components: {armed: true, enemy: {}}}, {components: {armed: false}}]
          label,hp¶"",""¶'=1,¶'tis,    | [{components: {label: '=1'}}, {components: {label: "'tis"}}]
          p.x,p.y,p.z¶1,2,¶1,2,3       | [{components: {p: {x: 1, y: 2, z: 0}}}, {components: {p: {x: 1, y: 2, z: 3}}}]
          position¶"[1, 2]"            | [{components: {position: [1, 2]}}]
          city,kind¶Bern,parent        | [{components: {city: Bern, kind: parent}}]
          Our towns¶city,size¶Bern,1   | [{components: {city: Bern, size: 1}}]
          Our towns¶label¶Bern         | [{components: {label: Bern}}]
          """)
  void cellsMeanWhatTheySay(String csv, String specs) {
    assertThat(load(read(csv))).isEqualTo(spawned(specs));
  }

  @Test
  void aPrefixTurnsSerialNumbersIntoKeys() {
    byte[] csv = "key\tgun.aim\tcrew\n1\t2\t[1, 2]\n2\t\t\n".getBytes(UTF_16);
    assertThat(load(read(csv, "n")))
        .isEqualTo(spawned("[{key: n1, components: {gun: {aim: n2}, crew: [n1, n2]}}, {key: n2}]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          label,hp¶"a¶b",1¶¶c,1.5    | 5 | hp         | whole number
          mass;hp¶1.234;1¶0,5;1      | 2 | mass       | 1234 or 1,234
          size;hp¶1.234;1            | 2 | size       | 1234 or 1,234
          mass¶"1,234"               | 2 | mass       | 1234 or 1.234
          hp¶"1,000"                 | 2 | hp         | 1000 or 1.000
          mass¶"1,5"                 | 2 | mass       | semicolons
          hp¶9.00720E+15             | 2 | hp         | rounded
          size¶9007199254740993      | 2 | size       | Declare an int
          armed¶maybe                | 2 | armed      | true or false
          route¶[1                   | 2 | route      | holds JSON
          route¶[1]                  | 2 | route      | vec2
          key¶17                     | 2 | key        | keyPrefix
          key,mass¶a,1,5             | 2 | ``         | 3 cells
          key,mass,hp¶a,1            | 2 | ``         | 2 cells
          key,hp¶a,1¶key,hp          | 3 | ``         | repeats the header
          hp,¶0,1                    | 2 | ``         | Column 2 has no name
          hp,HP¶1,2                  | 1 | HP         | same data
          p,p_q,p.x¶1,2,3            | 1 | p.x        | same data
          position.w¶1               | 1 | position.w | Unknown field
          hp.now¶1                   | 1 | hp.now     | no fields
          """)
  void whatIsWrongOrUnclearIsRefusedInItsPlace(String csv, int line, String column, String why) {
    BadCells refusal = catchThrowableOfType(BadCells.class, () -> read(csv));
    assertThat(refusal.cells())
        .singleElement()
        .satisfies(
            cell -> {
              assertThat(cell.line() + " " + cell.column()).isEqualTo(line + " " + column);
              assertThat(cell.detail()).contains(why);
            });
  }

  @Test
  void whatIsNoTableIsRefusedWithItsCause() {
    Map.of(
            "label¶a¶\"b¶c",
            "line 3, column 1: this quote is never closed",
            "label¶\"5\" nail\"",
            "double each quote",
            "¶;;¶",
            "it is empty",
            "PK\u0003\u0004",
            "workbook",
            "label¶" + "x".repeat(201),
            "more than 200 characters",
            "hp¶" + ",".repeat(20_000),
            "more than 16384 cells",
            "a,".repeat(20_000),
            "more than 16384 cells")
        .forEach(
            (csv, cause) ->
                assertThatThrownBy(() -> read(csv))
                    .isInstanceOf(DocumentException.class)
                    .hasMessageContaining(cause));
  }

  @Test
  void mistakesAndRowsAreBounded() {
    assertThat(catchThrowableOfType(BadCells.class, () -> read("hp¶" + "x¶".repeat(150))).cells())
        .hasSize(100);
    assertThat(read("hp¶" + "1¶".repeat(1000)).specs().elements()).hasSize(1000);
    assertThat(catchThrowableOfType(BadCells.class, () -> read("hp¶" + "1¶".repeat(1001))).kind())
        .isEqualTo(WorldException.Kind.LIMIT);
    assertThatThrownBy(() -> read("a,b,c,d,e,f¶" + "1,1,1,1,1,1¶".repeat(1000)))
        .hasMessageContaining("no memory");
  }

  @Test
  void aSurprisingReadingIsToldOf() {
    assertThat(read("id,key,foe,size,city¶1,a,,1,Bern¶2,b,a,2,Basel").warnings()).isEmpty();
    assertThat(read("Towns¶id,foe,size¶1,,12%¶2,1,3¶Total,,").warnings())
        .satisfiesExactly(
            id -> assertThat(id).contains("'id' was ignored"),
            title -> assertThat(title).contains("line 2"),
            total -> assertThat(total).contains("Line 5", "totals"),
            ids -> assertThat(ids).contains("keyPrefix"),
            text -> assertThat(text).contains("'size' is text", "line 3", "12%"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void anyExportComesBackTheSame(int seed) throws IOException {
    Random random = new Random(seed);
    int count = 300;
    List<Object> specs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String other = "e" + random.nextInt(count);
      Map<String, Object> components =
          Json.object(
              "position", List.of(number(random), number(random)),
              "hp", random.nextLong() >> random.nextInt(64),
              "mass", number(random),
              "label", text(random),
              "armed", random.nextBoolean(),
              "enemy", true,
              "foe", other,
              "crew", Collections.nCopies(random.nextInt(3), other),
              "route", Collections.nCopies(random.nextInt(3), List.of(number(random), 1.0)),
              "notes", random.nextBoolean() ? text(random) : Map.of(text(random), List.of(-1L)),
              "gun", Json.object("ammo", -1L, "aim", random.nextBoolean() ? other : null));
      components.keySet().removeIf(name -> random.nextInt(3) == 0);
      specs.add(Map.of("key", "e" + i, "components", components));
    }
    Simulation original = Specs.world(TYPES);
    original.spawn(EntitySpec.parseAll(Node.root(specs)), false);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Csv csv = new Csv(bytes);
    new EntityTable(all(original), original.context().components()).writeTo(csv);
    csv.flush();
    assertThat(load(read(bytes.toByteArray(), ""))).isEqualTo(contents(original));
  }

  private static double number(Random random) {
    double[] edges = {0.0, -0.0, 1.234, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
    return switch (random.nextInt(3)) {
      case 0 -> edges[random.nextInt(edges.length)];
      case 1 -> random.nextGaussian() * Math.pow(10, random.nextInt(-5, 25));
      default -> Double.longBitsToDouble(random.nextLong());
    };
  }

  private static String text(Random random) {
    String[] parts = {"'", "\"", "=", "-", "@", ",", ";", "\t", "\r", "\n", " ", "7", "ü", "😀"};
    return String.join(
        "",
        Stream.generate(() -> parts[random.nextInt(parts.length)])
            .limit(random.nextInt(5))
            .toList());
  }
}
