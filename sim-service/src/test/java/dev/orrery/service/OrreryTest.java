package dev.orrery.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Blueprint;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.ServiceTest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class OrreryTest extends ServiceTest {
  enum Mood {
    CALM,
    WILD {
      @Override
      boolean bites() {
        return true;
      }
    };

    boolean bites() {
      return false;
    }
  }

  record Beast(String mood, long serial, Vec2 home, Entity mate, List<Entity> young) {}

  record Tame() {}

  record Keeper(Object anything) {}

  record Hp(int now) {}

  private static final String ZOO =
      """
      name: zoo
      paused: true
      modules: [fuses]
      components:
        beast: {mood: string, serial: int, home: vec2, mate: entity, young: list<entity>}
        hp: {now: int}
      resources: {fed: {type: int, value: 0}}
      rules: [{name: feed, args: {n: int}, do: [{increase: {res.fed: args.n}}]}]
      """;

  private final Orrery orrery = SERVER.bean(Orrery.class);
  private final WorldHandle zoo = orrery.create(ZOO);

  private static void assertRefused(WorldException.Kind kind, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(WorldException.class, e -> assertThat(e.getKind()).isEqualTo(kind));
  }

  @Test
  void recordsGoInAndComeOut() {
    Entity mate = zoo.spawnAll("{key: mate}").get(0);
    Beast beast = new Beast("WILD", (1L << 53) + 1, new Vec2(1, Double.NaN), mate, List.of(mate));
    Entity entity = zoo.spawn(beast, new Tame());
    assertThat(zoo.<Beast>read(world -> world.get(entity, Beast.class))).isEqualTo(beast);
    zoo.set(entity, new Hp(3), Mood.WILD);
    zoo.patch(entity, Map.of("beast", Map.of("mood", Mood.CALM, "home", new Vec2(2, 3))));
    zoo.remove(entity, Tame.class);
    zoo.despawn(mate);
    new Client(api.port(), "/api/worlds/zoo")
        .components(entity.id())
        .is(
            "{hp: {now: 3}, mood: WILD, beast: {mood: CALM, serial: 9007199254740993, home: {x: 2, y: 3}, mate: null, young: []}}");
  }

  /** A fork of a past tick is replayed from the journal. */
  @Test
  void writesFromManyThreadsToARunningWorldAreAllJournalled() {
    zoo.setResource("fed", 1000);
    zoo.resume();
    List<CompletableFuture<Void>> feeders =
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    CompletableFuture.runAsync(
                        () -> {
                          zoo.spawn(new Hp(i));
                          zoo.call("feed", Map.of("n", i));
                        },
                        task -> new Thread(task).start()))
            .toList();
    feeders.forEach(CompletableFuture::join);
    zoo.pause();
    assertThat(zoo.runOnce("{with: [hp], where: hp.now < 5, do: [{despawn: self}]}")).isEqualTo(5);
    assertThat(zoo.<Object>read(world -> world.getResources().get("fed"))).isEqualTo(1190L);
    long tick = zoo.read(World::getTick);
    String checksum = zoo.read(World::checksum);
    assertThat(zoo.step(2)).isEqualTo(tick + 2);
    api.send("POST", "/api/worlds/zoo/fork", "{name: past, tick: " + tick + "}").expect(201);
    assertThat(orrery.world("past").read(World::checksum)).isEqualTo(checksum);
    assertThat(orrery.worldNames()).containsExactly("past", "zoo");
  }

  @Test
  void aReadCannotWriteOrWaitForAWorld() {
    String before = zoo.read(World::checksum);
    assertThatThrownBy(() -> zoo.read(world -> world.spawn(new Hp(1))))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> zoo.read(world -> zoo.spawn(new Hp(1))))
        .hasMessageContaining("might wait for itself");
    assertThat(zoo.<Integer>read(world -> world.query(Tame.class).count())).isZero();
    api.send("GET", "/api/worlds/zoo/components/tame").problem(404);
    assertThat(zoo.read(World::checksum)).isEqualTo(before);
  }

  @Test
  void aWorldThatAReadLetsOutRefusesEveryChange() {
    Entity entity = zoo.spawn(new Tame());
    String before = zoo.read(World::checksum);
    World kept = zoo.read(world -> world);
    Blueprint blueprint = zoo.read(World::blueprint);
    Group tame = zoo.read(world -> world.group("tame"));

    List<ThrowingCallable> changes =
        List.of(
            kept::spawn,
            kept::tick,
            blueprint::spawn,
            tame::despawnAll,
            () -> kept.set(entity, "note", "lost"),
            () -> kept.despawn(entity),
            () -> kept.store(Keeper.class),
            () -> kept.getResources().set("fed", 1),
            () -> kept.emit("lost", null, Map.of()),
            () -> kept.observe("tame").onAdd(change -> {}),
            () -> kept.addSystem("lost", tick -> {}));
    changes.forEach(change -> assertThatThrownBy(change).hasMessageContaining("WorldHandle"));

    assertThat(zoo.read(World::checksum)).isEqualTo(before);
    assertThat(zoo.step(1)).isEqualTo(1);
  }

  @Test
  void refusalsAreTheWorldsOwn() {
    Entity entity = zoo.spawn();
    assertRefused(WorldException.Kind.CONFLICT, "zoo", () -> orrery.create(ZOO));
    assertRefused(WorldException.Kind.INVALID, "line 1", () -> orrery.create("{name: "));
    assertRefused(WorldException.Kind.NOT_FOUND, "'zoo'?", () -> orrery.world("zo").pause());
    assertRefused(WorldException.Kind.INVALID, "whole", () -> zoo.setResource("fed", 0.5));
    assertRefused(
        WorldException.Kind.INVALID, "no form", () -> zoo.spawn(new Keeper(new Object())));
    assertRefused(
        WorldException.Kind.INVALID, "half", () -> zoo.patch(entity, Map.of("note", "\ud800")));
    zoo.patch(entity, Map.of("fuse", Map.of("left", 1)));
    assertThatThrownBy(() -> zoo.step(5)).hasMessageContaining("tick 1, in 'blow'");
    assertThat(orrery.createOrReplace(ZOO).read(World::getEntityCount)).isZero();
    zoo.delete();
    assertThat(orrery.worldNames()).isEmpty();
  }
}
