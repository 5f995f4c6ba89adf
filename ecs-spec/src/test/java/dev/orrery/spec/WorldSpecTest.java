package dev.orrery.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorldSpecTest {
  record Age(long ticks) {}

  private static final class Ageing implements WorldModule {
    @Override
    public String getName() {
      return "ageing";
    }

    @Override
    public void install(Installation installation) {
      var aged = installation.getWorld().query(Age.class);
      installation.getWorld().addSystem("age", tick -> aged.update(age -> new Age(age.ticks + 1)));
    }
  }

  @Test
  void oneSpecMakesIndependentWorldsWithTheModulesThatItNames() {
    WorldSpec spec =
        WorldSpec.parse(
            "{name: w, tickRate: 4, seed: 7, modules: [ageing], entities: [{key: a, components: {age: {ticks: 3}}}]}");
    World first = spec.load(new Ageing());
    World second = spec.load(new Ageing());
    first.tick();
    assertThat(first.get(first.entity("a"), Age.class)).isEqualTo(new Age(4));
    assertThat(second.get(second.entity("a"), Age.class)).isEqualTo(new Age(3));
    assertThat(first.getDt()).isEqualTo(0.25);
    assertThat(first.getSeed()).isEqualTo(7);
    assertThat(WorldSpec.parse("name: w").load(new Ageing()).getSystems()).isEmpty();
  }

  @Test
  void aResourceMayNameAnEntity() {
    World world =
        WorldSpec.parse(
                "{name: w, resources: {king: {type: entity, value: a}}, entities: [{key: a}]}")
            .load();
    assertThat(world.getResources().get("king")).isEqualTo(world.entity("a"));
  }

  @Test
  void readsAFileAsWindowsSavesIt(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("w.yaml");
    assertThatExceptionOfType(UncheckedIOException.class)
        .isThrownBy(() -> WorldSpec.read(file))
        .withMessageContaining("w.yaml");
    Files.writeString(file, "name: w\r\nresources: {city: Zürich}\r\n", StandardCharsets.UTF_16);
    assertThat(WorldSpec.read(file).load().getResources().get("city")).isEqualTo("Zürich");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {seed: 1}                                           | name                    | needs a name
          {name: a b}                                         | name                    | letters
          {name: w, tickrat: 5}                               | tickrat                 | tickRate
          {name: w, tickRate: 1001}                           | tickRate                | 1000
          {name: w, dt: 0}                                    | dt                      | above 0
          {name: w, seed: 9007199254740992}                   | seed                    | whole number
          {name: w, modules: [grap]}                          | modules/0               | graph
          {name: w, components: {a: {b: flaot}}}              | components/a/b          | float
          {name: w, components: {hp: int, HP: int}}           | components/hp           | twice
          {name: w, resources: {a: {type: int, value: 0.5}}}  | resources/a/value       | 0.5
          {name: w, entities: [{speed: 4}]}                   | entities/0/speed        | components
          {name: w, strict: true, groups: {g: {with: [a]}}}   | groups/g                | component
          {name: w, prefabs: {p: {count: 2}}}                 | prefabs/p/count         | one root
          {name: w, resources: {a: 1, a: 2}}                  | resources/a             | line 1
          """)
  void aWrongSpecIsRefusedAtItsPlace(String text, String place, String advice) {
    assertThatExceptionOfType(WorldException.class)
        .isThrownBy(() -> WorldSpec.parse(text).load())
        .withMessageContaining(advice)
        .satisfies(e -> assertThat(String.join("/", e.getPath())).isEqualTo(place));
  }

  @Test
  void aRunGivesSamplesAndTables(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("people.csv"), "key,money\nann,1\nbob,2\n");
    Path file =
        Files.writeString(
            folder.resolve("model.yaml"),
            """
     name: bank
     resources: {saving: 0}
     entities: [{csv: people.csv}]
     rules: [{name: save, with: [money], do: [{increase: {money: res.saving}}]}]
     probes: {most: "entities(money).max(o, o.money)"}
     tables: {wealth: {with: [money], columns: {money: money}, keep: 3}}
     """);
    RunResult result = WorldSpec.read(file).withSeed(7).withResource("saving", 0.5).run(200);
    DataTable wealth = result.getTable("wealth");
    assertThat(wealth.getColumns()).containsExactly("tick", "id", "key", "money");
    assertThat(wealth.getRows())
        .hasToString("[[199, 2, bob, 101.5], [200, 1, ann, 101.0], [200, 2, bob, 102.0]]");
    assertThat(wealth.getDropped()).isEqualTo(399);
    assertThat(result.getSamples().getRows()).hasSize(201).endsWith(List.of(200L, 102.0));
    assertThat(result.getWorld().getSeed()).isEqualTo(7);
    RunResult early = WorldSpec.read(file).runUntil("tick == 3", 200);
    assertThat(early.isStoppedByUntil()).isTrue();
    assertThat(early.getWorld().getTick()).isEqualTo(3);
  }
}
