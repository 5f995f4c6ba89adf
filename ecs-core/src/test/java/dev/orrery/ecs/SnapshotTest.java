package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Snapshots.bytesOf;
import static dev.orrery.ecs.Snapshots.module;
import static dev.orrery.ecs.Snapshots.read;
import static dev.orrery.ecs.Snapshots.saved;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.entry;

import dev.orrery.ecs.internal.values.Place;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SnapshotTest {
  enum Mood {
    CALM,
    WILD
  }

  record Stop(Vec2 at, Mood mood, List<String> notes) {}

  record Cargo(
      boolean cold, char grade, int count, long serial, float mass, double value, String label) {}

  record Route(Entity owner, List<Stop> stops) {}

  private final World world = World.builder().build();

  private static World restored(World original) {
    return World.builder().restore(saved(original));
  }

  private static List<Entity> iterated(World world) {
    List<Entity> order = new ArrayList<>();
    world.group().each(order::add);
    return order;
  }

  @Test
  void aSpawnGetsTheIdThatTheOriginalWouldHaveGiven() {
    world.blueprint().spawn(5).forEach(world::despawn);
    assertThat(restored(world).spawn()).isEqualTo(new Entity(6)).isEqualTo(world.spawn());
  }

  @Test
  void everySortOfValueSurvives() {
    Entity dead = world.spawn();
    world.despawn(dead);
    Cargo cargo = new Cargo(true, '\uffff', -1, (1L << 53) + 1, -0f, Double.NaN, "\r\n😀\ud800");
    Stop stop = new Stop(new Vec2(1 / 0.0, -1 / 0.0), Mood.WILD, List.of("a", "a", ""));
    Route route = new Route(dead, List.of(stop, new Stop(new Vec2(0, -0.0), Mood.CALM, List.of())));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("z", Arrays.asList(null, true, 1L, -0.0, "x", List.of(), Map.of()));
    json.put("a", List.of(BigInteger.TEN.pow(30).negate(), new BigDecimal("1.50e9")));
    world.getComponents().declare("note", Type.JSON);
    Entity entity = world.blueprint().key("k").set(cargo).set(route).set("note", json).spawn();
    world.getResources().set(route);

    World copy = restored(world);
    assertThat(copy.entity("k")).isEqualTo(entity);
    assertThat(copy.get(entity, Cargo.class)).isEqualTo(cargo);
    assertThat(copy.get(entity, Route.class)).isEqualTo(route);
    assertThat(copy.get(entity, "note")).isEqualTo(json).hasToString(json.toString());
    assertThat(copy.getResources().get(Route.class)).isEqualTo(route);
  }

  @Test
  void columnsAndSectionsMaySpanManyBlocks() {
    Random random = new Random(1);
    world.blueprint().set(new Cargo(false, 'a', 0, 0, 0, 0, "")).spawn(70_001);
    world
        .query(Cargo.class)
        .update(
            old -> {
              int n = random.nextInt();
              return new Cargo(n > 0, (char) n, n, n * 3L, n / 7f, n / 9.0, "" + n % 10);
            });
    byte[] extra = new byte[200_000];
    random.nextBytes(extra);
    Snapshot snapshot = read(bytesOf(world.snapshot().withSection("extra", 1, extra)));
    assertThat(World.builder().restore(snapshot).checksum()).isEqualTo(world.checksum());
    assertThat(snapshot.findSection("extra").getBytes()).isEqualTo(extra);
  }

  @Test
  void rowsThatShareAValueWriteItOnce() {
    world.blueprint().set("text", "x".repeat(10_000)).spawn(1000);
    assertThat(bytesOf(world.snapshot()).length).isLessThan(20_000);
  }

  @Test
  void neitherTheOriginalNorARestoredWorldCanChangeASnapshot() {
    Entity entity = world.blueprint().key("k").set("a", 1).spawn();
    String checksum = world.checksum();
    Snapshot snapshot = world.snapshot();
    world.set(entity, "a", 2);
    world.despawn(entity);
    World.builder().restore(snapshot).set(entity, "a", 3);
    byte[] bytes = CompletableFuture.supplyAsync(() -> bytesOf(snapshot)).join();
    assertThat(World.builder().restore(read(bytes)).checksum()).isEqualTo(checksum);
  }

  @Test
  void theHeaderAndSectionsCanBeReadBeforeBuilding() {
    World.Builder builder =
        World.builder().module(module("z", 3, none -> {})).module(new Parents());
    World original = builder.seed(7).strict(true).build();
    original.tick();
    byte[] rules = {1, 2};
    Snapshot written = original.snapshot().withSection("rules", 4, rules);
    rules[0] = 9;
    Snapshot snapshot = read(bytesOf(written));
    snapshot.findSection("rules").getBytes()[1] = 9;

    assertThat(snapshot.getModules()).containsExactly(entry("z", 3), entry("parents", 1));
    assertThat(List.of(snapshot.getTick(), snapshot.getSeed(), snapshot.isStrict()))
        .containsExactly(1L, 7L, true);
    assertThat(snapshot.findSection("rules").getVersion()).isEqualTo(4);
    assertThat(snapshot.findSection("rules").getBytes()).containsExactly(1, 2);
    assertThat(snapshot.findSection("samples")).isNull();
    assertRefused(INVALID, () -> snapshot.withSection("a b", 1, rules), "section 'a b'");
  }

  @Test
  void settingsComeFromTheSnapshotAndLimitsFromTheBuilder() {
    World original = World.builder().dt(0.25).seed(7).strict(true).build();
    original.getComponents().declare("a", Type.INT);
    original.blueprint().spawn(3);
    original.tick();
    Snapshot snapshot = saved(original);
    World.Builder builder = World.builder().dt(2).seed(1);

    World copy = builder.restore(snapshot);
    assertThat(List.of(copy.getTime(), copy.getSeed())).containsExactly(0.25, 7L);
    assertRefused(INVALID, () -> copy.set(new Entity(1), "b", 1), "strict");
    assertThat(builder.restore(snapshot.withSeed(9)).getSeed()).isEqualTo(9);
    assertThat(builder.build().getSeed()).isEqualTo(1);
    assertRefused(LIMIT, () -> World.builder().maxEntities(2).restore(snapshot), "2 entities");
    assertRefused(LIMIT, () -> World.builder().maxComponents(0).restore(snapshot), "0 components");
  }

  @Test
  void inferredTypesStillGrowAndOthersStillDoNot() {
    Type one = Type.struct(Map.of("a", Type.FLOAT));
    world.getComponents().declare("declared", one);
    Entity entity = world.blueprint().set("inferred", Map.of("a", 1)).spawn();
    world.store(Route.class);

    World copy = restored(world);
    copy.set(entity, "inferred", Map.of("b", 2));
    assertThat(copy.get(entity, "inferred")).isEqualTo(Map.of("a", 0.0, "b", 2.0));
    assertRefused(INVALID, () -> copy.set(entity, "declared", Map.of("b", 2)), "no such field");
    assertRefused(CONFLICT, () -> copy.getComponents().delete("route"), "Java code");
  }

  @Test
  void emptyTablesArePrunedAtTheSameTick() {
    // The first 1,100 tables stay in use, which raises the count at which the next pruning comes.
    List<Entity> entities = world.blueprint().spawn(1100);
    for (Entity entity : entities) {
      world.patch(entity, Map.of("a" + entity.id() % 34, 1, "b" + entity.id() / 34, 1));
    }
    world.tick();
    world.despawn(entities.get(0));
    World copy = restored(world);
    for (World each : List.of(world, copy)) {
      each.tick();
      each.blueprint().set("a1", 1).set("b0", 1).spawn();
    }
    assertThat(iterated(copy)).startsWith(new Entity(1101)).isEqualTo(iterated(world));
  }

  @Test
  void restoringRaisesNoEventsAndRunsNoHooksButFillsTheIndexes() {
    List<String> heard = new ArrayList<>();
    WorldModule badges =
        module(
            "badges",
            1,
            installation -> {
              Declaration<String> badge = installation.declare("badge", String.class);
              badge.check((entity, value) -> heard.add("check"));
              badge.onWrite((entity, value, old) -> heard.add("write"));
              installation.extend(Unique.class, badge.unique());
              installation.getWorld().observe("badge").onAny(change -> heard.add("event"));
            });
    World.Builder builder = World.builder().module(badges);
    World original = builder.build();
    Entity holder = original.blueprint().set("badge", "gold").spawn();
    original.flush();
    heard.clear();

    World copy = builder.restore(saved(original));
    copy.flush();
    assertThat(heard).isEmpty();
    assertRefused(CONFLICT, () -> copy.blueprint().set("badge", "gold").spawn(), "entity 1");
    copy.set(holder, "badge", "tin");
    copy.flush();
    assertThat(heard).containsExactly("check", "check", "write", "event");
  }

  @Test
  void whatWasDoneToTheSetUpOfAModuleStaysDone() {
    WorldModule weather =
        module(
            "weather",
            1,
            installation -> {
              World installed = installation.getWorld();
              installed.getResources().set("rain", 1);
              installed.getResources().set("wind", Map.of("speed", 1));
              installed.addSystem("storm", tick -> installed.spawn());
            });
    World.Builder builder = World.builder().module(weather);
    World original = builder.build();
    original.getResources().delete("rain");
    original.getResources().set("wind", Map.of("gusts", 2));
    original.system("storm").setEnabled(false);

    World copy = builder.restore(saved(original));
    List.of(original, copy).forEach(World::tick);
    assertThat(copy.checksum()).isEqualTo(original.checksum());
  }

  @Test
  void opaqueValuesAreRefusedByName() {
    Entity entity = world.blueprint().set("sprite", new Object()).spawn();
    assertRefused(CONFLICT, world::snapshot, "component 'sprite' of entity 1", "Remove it");
    world.remove(entity, "sprite");
    assertThat(restored(world).getComponents().typeOf("sprite").isOpaque()).isTrue();
    world.getResources().set("socket", new Object());
    assertRefused(CONFLICT, world::snapshot, "resource 'socket'");
  }

  @Test
  void aSnapshotIsTakenOnlyOfAWorldAtRest() {
    world.observe("a").onAny(change -> {});
    world.blueprint().set("a", 1).spawn();
    assertThatIllegalStateException().isThrownBy(world::snapshot).withMessageContaining("flush()");
    world.flush();
    assertThatIllegalStateException()
        .isThrownBy(() -> world.group().each(entity -> world.snapshot()))
        .withMessageContaining("between ticks");
    assertThat(restored(world).getEntityCount()).isEqualTo(1);
  }

  @Test
  void theDeepestTypeAndValueThatAWorldTakesSurvive() {
    Type type = Type.INT;
    Object value = 1;
    for (int depth = 0; depth < Place.MAX_DEPTH; depth++) {
      type = Type.list(type);
      value = List.of(value);
    }
    Type deepest = type;
    assertRefused(LIMIT, () -> Type.list(deepest), "128 levels");
    assertRefused(LIMIT, () -> Type.struct(Map.of("a", deepest)), "128 levels");
    world.getComponents().declare("typed", deepest);
    world.blueprint().set("typed", value).set("json", value).spawn();
    assertThat(restored(world).checksum()).isEqualTo(world.checksum());
  }
}
