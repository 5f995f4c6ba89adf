package dev.orrery.service.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Worlds on a make-believe heap of 1,000 MB, whose limit is 700. */
class WorldMemoryGuardTest {
  private static final long MB = 1 << 20;

  private long live;
  private long garbage;
  private int collections;

  private final Heap heap =
      new Heap(
          700 * MB,
          1000 * MB,
          () -> live + garbage,
          () -> {
            garbage = 0;
            collections++;
          });

  private Simulation world(String spec) {
    return new WorldDefinition(node("{name: w, " + spec + "}"), Map.of())
        .build(
            List.of(),
            new WorldLimits(
                5_000_000,
                64,
                64,
                8192,
                64,
                (world, definitions) -> new WorldMemoryGuard(world, heap, definitions)))
        .simulation();
  }

  private static Node node(String yaml) {
    return Node.root(Documents.read(yaml, Format.YAML, DocumentLimits.DEFAULT));
  }

  private static void tick(Simulation world, int ticks) {
    for (int i = 0; i < ticks; i++) {
      world.tick();
    }
  }

  private static void spawn(Simulation world, String specs) {
    world.write(() -> world.spawn(EntitySpec.parseAll(node(specs)), false));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rules: [{name: r, do: [{spawn: {count: 500}}]}]",
        "components: {v: int}, entities: [{components: {v: 0}}],"
            + " rules: [{name: r, with: [v], do: [{spawn: {set: {v: 1}}}]}]",
        "components: {v: list<int>}, entities: [{components: {v: []}}],"
            + " rules: [{name: r, with: [v], do: [{set: {v: 'v + range(500)'}}]}]"
      })
  void aWorldThatGrowsIsStoppedOnceTheHeapIsFull(String spec) {
    Simulation world = world(spec);
    tick(world, 5);
    live = 710 * MB;
    assertThatThrownBy(() -> tick(world, 2000)).hasMessageContaining("may take 700 MB");
    assertThat(world.entityCount()).isLessThan(200_000);
    live = 0;
    world.tick();
  }

  @Test
  void aWorldThatKeepsItsSizeGoesOnAndCausesNoCollection() {
    Simulation world =
        world(
            """
            components: {v: list<int>}, entities: [{count: 200, components: {v: []}}],
            rules: [{name: r, with: [v], do: [{despawn: self}, {spawn: {set: {v: 'range(100)'}}}]}]""");
    world.tick();
    live = 800 * MB;
    tick(world, 100);
    assertThat(collections).isZero();
  }

  @Test
  void garbageIsNoReasonToRefuse() {
    Simulation world = world("");
    garbage = 900 * MB;
    spawn(world, "{count: 100000}");
    assertThat(collections).isOne();
  }

  @Test
  void aSpawnThatWouldFillTheHeapIsRefusedAndLeavesNothing() {
    Simulation world = world("entities: [{key: a}]");
    live = 699 * MB;
    assertThatThrownBy(() -> spawn(world, "{count: 1000000}")).hasMessageContaining("so many");
    assertThat(world.entityCount()).isOne();
  }

  @Test
  void afterARefusalOnlyWritesThatAddAreRefused() {
    Simulation world = world("entities: [{key: a}]");
    live = 710 * MB;
    assertThatThrownBy(() -> spawn(world, "{count: 1000000}")).hasMessageContaining("no memory");
    assertThatThrownBy(() -> spawn(world, "{}")).hasMessageContaining("this write");
    assertThatThrownBy(WorldMemoryGuard.of(world)::checkNew).hasMessageContaining("another world");
    world.write(() -> world.world().despawn(world.entity("a")));
    live = 600 * MB;
    spawn(world, "{count: 100000}");
  }

  @Test
  void othersLeaveRoomForACopyOfTheLargestWorld() {
    Simulation large = world("entities: [{count: 300000, components: {p: {x: 1, y: 2, z: 3}}}]");
    Simulation small = world("");
    live = 690 * MB;
    assertThatThrownBy(WorldMemoryGuard.of(small)::checkNew).hasMessageContaining("no memory");
    large.write(
        () -> large.world().group().toList().stream().filter(large.world()::despawn).count());
    WorldMemoryGuard.of(small).checkNew();
  }

  @Test
  void atTheBrinkALargeRunIsCutShortUnlessItIsAReplay() {
    Simulation world =
        world(
            "resources: {v: {type: list<int>, value: []}}, rules: [{name: r, do: [{set: {res.v: 'range(100000)'}}]}]");
    live = 860 * MB;
    assertThatThrownBy(world::tick).hasMessageContaining("no memory");
    WorldMemoryGuard.of(world).suspend(true);
    world.tick();
    spawn(world, "{count: 100000}");
  }

  @Test
  void whatReadersHoldNeverStopsAWorld() {
    Simulation world = world("");
    try (Lease reader = new MemoryAccount(heap).open()) {
      reader.resize(200 * MB);
      live = 890 * MB;
      spawn(world, "{count: 100000}");
      live = 910 * MB;
      assertThatThrownBy(() -> spawn(world(""), "{count: 1000000}"))
          .hasMessageContaining("no memory");
    }
  }

  @Test
  void idleWorldsGiveWayBeforeAWorldIsRefused() {
    Simulation world = world("");
    live = 750 * MB;
    heap.onShortage(
        () -> {
          live -= 50 * MB;
          return true;
        });
    spawn(world, "{count: 100000}");
    assertThat(live).as("just below four fifths of the limit").isEqualTo(550 * MB);
  }
}
