package dev.orrery.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.Error;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds the JSON Schema of world specs against the parser. */
class WorldSchemaTest {
  private static final JsonMapper JSON = new JsonMapper();
  private static final JsonNode TREE =
      JSON.readTree(WorldSpec.class.getResourceAsStream("world.schema.json"));
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  private static final Schema SCHEMA = REGISTRY.getSchema(TREE);

  /** For each mapping with fixed keys, a spec that puts a key into it. */
  private static final Map<String, String> PLACES =
      Map.ofEntries(
          Map.entry("", "'%s': null"),
          Map.entry("/$defs/space", "{name: w, space: {'%s': null}}"),
          Map.entry("/$defs/group", "{name: w, groups: {g: {'%s': null}}}"),
          Map.entry("/$defs/layer", "{name: w, space: {size: [1, 1]}, layers: {a: {'%s': null}}}"),
          Map.entry("/$defs/function", "{name: w, functions: {f: {'%s': null}}}"),
          Map.entry("/$defs/rule", "{name: w, setup: [{'%s': null}]}"),
          Map.entry(
              "/$defs/repeat", "{name: w, setup: [{mode: serial, repeat: {'%s': null}, do: []}]}"),
          Map.entry("/$defs/action", "{name: w, setup: [{do: {'%s': null}}]}"),
          Map.entry("/$defs/entity", "{name: w, setup: [{do: {spawn: {'%s': null}}}]}"),
          Map.entry("/$defs/later", "{name: w, setup: [{do: {later: {'%s': null}}}]}"),
          Map.entry("/$defs/relation", "{name: w, setup: [{do: {relate: {'%s': null}}}]}"),
          Map.entry("/$defs/event", "{name: w, setup: [{do: {emit: {'%s': null}}}]}"),
          Map.entry("/$defs/players", "{name: w, players: {'%s': null}}"),
          Map.entry("/$defs/playerView", "{name: w, players: {sees: {v: {'%s': null}}}}"),
          Map.entry("/$defs/table", "{name: w, tables: {t: {'%s': null}}}"),
          Map.entry("/$defs/view", "{name: w, view: {'%s': null}}"));

  private static List<Error> errors(String spec) {
    JsonNode tree = JSON.valueToTree(Documents.read(spec, Format.YAML, DocumentLimits.DEFAULT));
    return SCHEMA.validate(tree);
  }

  private static List<Path> files(String folder, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(folder))) {
      return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }

  static List<Path> examples() throws IOException {
    return files("../examples", ".yaml");
  }

  @Test
  void itIsAValidSchema() {
    Schema meta = REGISTRY.getSchema(SchemaLocation.of(TREE.get("$schema").asString()));
    assertThat(meta.validate(TREE)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void everyExamplePasses(Path example) throws IOException {
    assertThat(errors(Files.readString(example))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{name: 2024, rules: null, components: null, entities: null, view: null, space: null}",
        "{name: w, modules: motion, entities: {count: 1 + 1, children: {}}}",
        "{name: w, space: {wrap: false}, groups: {all: null}}",
        "{name: w, components: {a: {b: float?, c: [{d: timestamp}], e: map<set<uuid>>?, f: 'oneOf{g: tag}'}}}",
        "{name: w, resources: {a: {type: int, value: 1}, b: {type: x, value: 1, c: 2}}}",
        "{name: w, components: {a: {b: list<list<vec2>>}}, entities: [{key: k, count: 1}]}",
        "{name: w, modules: [motion], setup: {with: position, do: {set: {position: {x: 1}}}}}",
        "{name: w, rules: [{name: r, args: {n: int}, do: [{emit: {event: e, data: {n: args.n}}}]}]}"
      })
  void shorthandsPassBoth(String spec) {
    WorldSpec.parse(spec).load();
    assertThat(errors(spec)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{description: no name}",
        "{name: my world}",
        "{name: w, tickrate: 5}",
        "{name: w, tickRate: 0}",
        "{name: w, tickRate: 1001}",
        "{name: w, seed: 1.5}",
        "{name: w, seed: 9007199254740992}",
        "{name: w, paused: yes}",
        "{name: w, sampleEvery: 0}",
        "{name: w, space: {wrap: true}}",
        "{name: w, space: {size: [10]}}",
        "{name: w, components: {hp: double}}",
        "{name: w, components: {hp: list<double>}}",
        "{name: w, components: {hp: {now: 9}}}",
        "{name: w, components: {hit-points: int}}",
        "{name: w, components: [hp]}",
        "{name: w, resources: {gold: {type: integer, value: 0}}}",
        "{name: w, entities: [{hp: 9}]}",
        "{name: w, entities: [{key: a, count: 2}]}",
        "{name: w, entities: [{count: -1}]}",
        "{name: w, entities: [{children: [{componets: {}}]}]}",
        "{name: w, prefabs: {p: {}}, entities: [{key: a}, {prefab: p, copy: a}]}",
        "{name: w, modules: [motion], entities: [{set: {position: [1, 2]}}]}",
        "{name: w, rules: [{do: []}]}",
        "{name: w, rules: [{name: r}]}",
        "{name: w, rules: {name: r, do: []}}",
        "{name: w, rules: [{name: r, mode: parallel, do: []}]}",
        "{name: w, rules: [{name: r, with: [name], order: self.id, do: []}]}",
        "{name: w, rules: [{name: r, with: [name], observe: [spawn], do: []}]}",
        "{name: w, rules: [{name: r, with: 'name, parent', do: []}]}",
        "{name: w, rules: [{name: r, when: true, do: []}]}",
        "{name: w, rules: [{name: r, do: [{if: true}]}]}",
        "{name: w, rules: [{name: r, do: [{spawn: {}, emit: {event: e}}]}]}",
        "{name: w, rules: [{name: r, do: [{each: range(2), spawn: {}}]}]}",
        "{name: w, rules: [{name: r, do: [{emit: died}]}]}",
        "{name: w, rules: [{name: r, with: name, do: [{relate: {graph: g, start: self}}]}]}",
        "{name: w, probes: {n: [1]}}",
        "{name: w, space: {size: [4, 4], grid: true, neighbours: 5}}",
        "{name: w, space: {size: [4, 4]}, layers: {a: string}}",
        "{name: w, functions: {f: {args: {}}}}",
        "{name: w, setup: {mode: serial, repeat: {while: true}, do: []}}",
        "{name: w, rules: [{name: r, args: {}, do: {later: {call: r}}}]}",
        "{name: w, view: {colour: 1}}"
      })
  void typicalMistakesFailBoth(String spec) {
    assertThatThrownBy(() -> WorldSpec.parse(spec).load()).isInstanceOf(WorldException.class);
    assertThat(errors(spec)).isNotEmpty();
  }

  /** A key that the parser knows is a literal in its source, so all of those are tried. */
  @Test
  void itHasExactlyTheKeysThatTheParserAccepts() throws IOException {
    Set<String> words = new TreeSet<>();
    for (Path source : files("src/main/java", ".java")) {
      String code = Files.readString(source);
      if (code.contains(".allowing(")) {
        Pattern.compile("\"([$\\w]+)\"")
            .matcher(code)
            .results()
            .forEach(m -> words.add(m.group(1)));
      }
    }
    PLACES.forEach(
        (place, spec) ->
            assertThat(TREE.at(place + "/properties").propertyNames())
                .as(spec)
                .containsExactlyInAnyOrderElementsOf(
                    words.stream().filter(word -> knows(spec.formatted(word))).toList()));
    TREE.get("$defs")
        .forEachEntry(
            (name, schema) ->
                assertThat(PLACES.containsKey("/$defs/" + name))
                    .as(name)
                    .isEqualTo(schema.has("properties")));
  }

  private static boolean knows(String spec) {
    try {
      WorldSpec.parse(spec).load();
      return true;
    } catch (WorldException e) {
      return !e.getMessage().contains("key of ");
    }
  }

  @Test
  void itHasExactlyTheTypesThatTheParserAccepts() {
    List<String> names =
        TREE.at("/$defs/type/anyOf/0/enum").valueStream().map(JsonNode::asString).toList();
    assertThat(names.stream().map(name -> Type.parse(name).getKind()))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Type.Kind.values())
                .filter(kind -> !Set.of("STRUCT", "LIST", "MAP", "OBJECT").contains(kind.name()))
                .toList());
  }

  @Test
  void everyKeyIsDescribed() {
    for (String place : PLACES.keySet()) {
      for (Map.Entry<String, JsonNode> key : TREE.at(place + "/properties").properties()) {
        JsonNode schema = key.getValue();
        JsonNode shown =
            schema.has("description")
                ? schema
                : TREE.at(schema.get("$ref").asString().substring(1));
        assertThat(shown.path("description").asString()).as(key.getKey()).endsWith(".");
      }
    }
  }
}
