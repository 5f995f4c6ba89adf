package dev.orrery.spec.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SavedWorldTest {
  private static SavedWorld throughBytes(Simulation simulation) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    SavedWorld.of(simulation, Map.of("name", "w")).toSnapshot().writeTo(bytes);
    return SavedWorld.of(Snapshot.read(new ByteArrayInputStream(bytes.toByteArray())));
  }

  private static Simulation restore(SavedWorld saved, Map<String, Object> overrides) {
    return saved.restore(saved.definition(overrides), List.of(), WorldLimits.DEFAULT);
  }

  private static void drawOnce(Simulation simulation) {
    simulation.write(() -> Specs.spawn(simulation, "{set: {luck: 'random()'}}"));
    simulation.world().flush();
  }

  @Test
  void theNextWriteInATickDrawsAsItWouldHave() {
    Simulation original = Specs.world("components: {luck: float}");
    original.tick();
    drawOnce(original);
    Simulation copy = restore(throughBytes(original), Map.of());
    Simulation reseeded = restore(throughBytes(original), Map.of("seed", 5L));
    List.of(original, copy, reseeded).forEach(SavedWorldTest::drawOnce);
    assertThat(copy.world().checksum())
        .isEqualTo(original.world().checksum())
        .isNotEqualTo(reseeded.world().checksum());
    assertThat(reseeded.describe()).containsEntry("seed", 5L);
  }

  @Test
  void definitionsAndSamplesComeBack() {
    Simulation original =
        Specs.world(
            """
            modules: [motion]
            dt: 0.5
            sampleEvery: 2
            space: {size: [9, 9], wrap: true}
            view: {size: '2'}
            resources: {zero: 0.0}
            prefabs: {dot: {components: {hp: 1}}}
            groups: {hurt: {with: [hp], where: hp < 1}}
            rules: [{name: b, with: [hp], do: [{increase: {hp: 1}}]}, {name: a, do: [{spawn: {prefab: dot}}]}]
            probes: {count: entities(hp).size(), odd: 1 / res.zero}
            """);
    original.tick();
    original.tick();
    original.probes().define("later", Specs.node("'tick'"));
    original.tick();
    original.tick();
    Simulation copy = restore(throughBytes(original), Map.of());
    assertThat(copy.describe()).isEqualTo(original.describe());
    assertThat(copy.probes().samples(0)).isEqualTo(original.probes().samples(0));
    assertThat(copy.probes().samples(0).rows().get(1))
        .containsExactly(2L, 2L, null, Double.POSITIVE_INFINITY);
  }

  @Test
  void aSnapshotOfTheLibraryBecomesAWorldWithoutRules() {
    World world = World.builder().dt(0.5).strict(false).seed(3).module(new MotionModule()).build();
    Entity ship = world.spawn();
    world.patch(ship, Map.of("position", List.of(0, 0), "velocity", List.of(2, 0)));
    Simulation simulation = restore(SavedWorld.of(world.snapshot()), Map.of("name", "w"));
    simulation.tick();
    assertThat(simulation.world().get(ship, "position")).isEqualTo(new Vec2(1, 0));
    assertThat(simulation.describe()).containsEntry("dt", 0.5).containsEntry("seed", 3L);
  }

  @Test
  void aWorldWhoseSpaceHasLostItsComponentComesBack() {
    Simulation deleted = Specs.world("components: {pos: vec2}\nspace: {component: pos}");
    Simulation retyped = Specs.world("components: {pos: vec2}\nspace: {component: pos}");
    deleted.deleteComponent("pos");
    retyped.deleteComponent("pos");
    Specs.spawn(retyped, "{components: {pos: here}}");
    for (Simulation odd :
        List.of(deleted, retyped, Specs.world("entities: [{components: {position: left}}]"))) {
      odd.tick();
      assertThat(restore(throughBytes(odd), Map.of()).world().checksum())
          .isEqualTo(odd.world().checksum());
    }
  }

  @Test
  void newerDefinitionsAreRefused() {
    Snapshot newer = World.builder().build().snapshot().withSection("spec", 2, new byte[0]);
    assertThatThrownBy(() -> SavedWorld.of(newer))
        .hasMessageContaining("version 2", "newer release");
  }
}
