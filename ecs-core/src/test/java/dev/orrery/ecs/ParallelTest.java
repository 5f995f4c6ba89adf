package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.internal.threads.WorkerPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelTest {
  record Position(double x, double y) {}

  record Health(int points) {}

  record Gravity(double pull) {}

  record Unheard() {}

  private final World world = populated(2);
  private final Entity first = new Entity(1);

  private static World populated(int threads, WorldModule... modules) {
    World.Builder builder = World.builder().threads(threads);
    builder.eager = true;
    List.of(modules).forEach(builder::module);
    World world = builder.build();
    world.blueprint().set(new Position(0, 0)).set(new Health(10)).spawn(1000);
    return world;
  }

  private static void await(CountDownLatch latch) {
    try {
      assertThat(latch.await(20, TimeUnit.SECONDS)).as("the other thread came").isTrue();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static void meet(CountDownLatch both) {
    both.countDown();
    await(both);
  }

  @Test
  void systemsThatDoNotConflictRunAtTheSameTime() {
    CountDownLatch both = new CountDownLatch(2);
    world.addSystem("move", tick -> meet(both)).writes(Position.class);
    world.addSystem("heal", tick -> meet(both)).writes(Health.class);
    world.tick();
    assertThat(both.getCount()).isZero();
  }

  @Test
  void conflictsOrderAndCommandsKeepSystemsApart() {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Consumer<Tick> note = tick -> threads.add(Thread.currentThread());
    world.addSystem("write", note).writes(Position.class);
    world.addSystem("read", note).reads("POSITION");
    world.addSystem("ordered", note).reads(Health.class).after("read").commands();
    world.addSystem("later", note).reads(Health.class);
    world.addSystem("undeclared", note);
    for (int i = 0; i < 200; i++) {
      world.tick();
    }
    assertThat(threads).containsExactly(Thread.currentThread());
  }

  @Test
  void aFailureTakesBackTheLaterSystemThatRanBesideIt() {
    CountDownLatch healed = new CountDownLatch(1);
    world
        .addSystem(
            "move",
            tick -> {
              world.set(first, new Position(1, 1));
              await(healed);
              throw new IllegalStateException("no road");
            })
        .writes(Position.class);
    world
        .addSystem(
            "heal",
            tick -> {
              world.set(first, new Health(11));
              world.emit("healed", first, Map.of());
              world.spawn(new Health(1));
              healed.countDown();
            })
        .writes(Health.class)
        .commands();
    List<Object> heard = new ArrayList<>();
    world.onEmit(heard::addAll);
    world.observe("position", "health").onChange(change -> heard.addAll(change.getChanged()));

    assertThatThrownBy(world::tick).hasMessage("System 'move' failed in tick 1: no road");
    assertThat(world.get(first, Position.class)).isEqualTo(new Position(1, 1));
    assertThat(world.get(first, Health.class)).isEqualTo(new Health(10));
    assertThat(heard).containsExactly("position");
    assertThat(world.system("heal").getRuns()).isZero();
    assertThat(world.spawn().id()).isEqualTo(1001);
  }

  @Test
  void aFailureTakesBackTheLaterRowsOfAQuery() {
    CountDownLatch overtaken = new CountDownLatch(1);
    Query1<Health> all = world.query(Health.class);
    assertThatThrownBy(
            () ->
                all.parallel()
                    .updateWithEntity(
                        (entity, health) -> {
                          if (entity.id() == 100) {
                            await(overtaken);
                            throw new IllegalStateException("no cure");
                          } else if (entity.id() == 900) {
                            overtaken.countDown();
                          }
                          return new Health(11);
                        }))
        .hasMessage("no cure");
    all.eachWithEntity(
        (e, health) -> assertThat(health.points()).isEqualTo(e.id() < 100 ? 11 : 10));
  }

  @Test
  void slowWorkIsSharedOutUnasked() {
    World plain = World.builder().threads(2).build();
    CountDownLatch both = new CountDownLatch(2);
    List<Integer> threads =
        plain.split(
            256,
            (thread, from, to) -> {
              if (from == 0) {
                long start = System.nanoTime();
                while (System.nanoTime() - start < WorkerPool.WORTHWHILE_NANOS) {
                  Thread.onSpinWait();
                }
              } else {
                meet(both);
              }
              return thread;
            });
    assertThat(threads).hasSize(4).containsOnly(0, 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void rangesDependOnTheCountAlone(int threads) {
    World any = populated(threads);
    assertThat(any.split(150, (thread, from, to) -> from + ".." + to))
        .containsExactly("0..64", "64..128", "128..150");
    assertThat(any.split(0, (thread, from, to) -> from)).isEmpty();
    assertRefused(WorldException.Kind.INVALID, () -> any.split(-1, (thread, from, to) -> from));
    assertRefused(WorldException.Kind.INVALID, () -> World.builder().threads(0), "1 to 1024");
  }

  @Test
  void writesFromAParallelQueryAreMadeAfterItInOrder() {
    world
        .query(Health.class)
        .parallel()
        .eachWithEntity(
            (entity, health) -> {
              assertThat(health.points()).isEqualTo(10);
              world.set(new Entity(1000), new Health((int) entity.id()));
              if (entity.id() % 500 == 1) {
                assertThat(world.despawn(entity)).isTrue();
                world.defer(
                    entity, () -> world.spawn(new Unheard(), new Health((int) entity.id())));
              }
            });
    assertThat(world.get(new Entity(1000), Health.class).points()).isEqualTo(1000);
    assertThat(world.query(Unheard.class).toList())
        .map(entity -> world.get(entity, Health.class).points())
        .containsExactly(1, 501);
    assertThat(world.getEntityCount()).isEqualTo(1000);
  }

  @Test
  void aParallelUpdateIsUndoneWithItsAtomicWrite() {
    String before = world.checksum();
    failAtomically(world, () -> world.query(Health.class).parallel().update(h -> new Health(0)));
    assertThat(world.checksum()).isEqualTo(before);
  }

  @Test
  void aModuleChecksWhatAParallelUpdateWrites() {
    List<Long> checked = new ArrayList<>();
    WorldModule module =
        new WorldModule() {
          @Override
          public String getName() {
            return "audit";
          }

          @Override
          public void install(Installation installation) {
            installation.declare(Health.class).check((entity, health) -> checked.add(entity.id()));
          }
        };
    World audited = populated(4, module);
    checked.clear();
    Query1<Health> all = audited.query(Health.class).parallel();
    audited.addSystem("heal", tick -> all.update(h -> new Health(11))).writes(Health.class);
    audited.tick();
    assertThat(checked).hasSize(1000).isSorted();
    assertThat(all.find(health -> health.points() != 11)).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aSystemIsHeldToWhatItDeclared(int threads) {
    World any = populated(threads);
    any.getResources().set("gravity", Map.of("pull", 9.8));
    Space space = any.space("position", Geometry.unbounded());
    ScheduledSystem system = any.addSystem("move", tick -> {}).writes(Position.class);
    Map<Runnable, String> refusals =
        Map.of(
            () -> any.get(first, Health.class), "Add .reads(\"health\")",
            () -> any.get(first, "health"), "Add .reads(\"health\")",
            () -> any.group("health").chunks(c -> c.readInts("health.points")),
                ".reads(\"health\")",
            () -> any.query(Health.class).update(h -> h), "Add .writes(\"health\")",
            () -> any.set(first, "speed", 1), "Add .writes(\"speed\")",
            () -> any.remove(first, Position.class), "Add .commands()",
            () -> any.despawn(first), "Add .commands()",
            () -> any.getResources().set(new Gravity(0)), "Cannot write a resource",
            () -> any.contains(first, Unheard.class), "world.store(Unheard.class)",
            () -> space.nearest(first), "Search in another system");
    refusals.forEach(
        (misuse, advice) -> {
          system.replace(tick -> misuse.run());
          assertThatThrownBy(any::tick).hasMessageContainingAll("'move'", advice);
        });
    system.replace(
        tick -> any.set(first, new Position(any.getResources().get(Gravity.class).pull(), 0)));
    any.tick();
    assertThat(any.get(first, Position.class).x()).isEqualTo(9.8);
    assertThat(any.query(Position.class, Health.class).count()).isEqualTo(1000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aParallelQueryRefusesWhatWouldRace(int threads) {
    World any = populated(threads);
    Space space = any.space("position", Geometry.unbounded());
    Query1<Position> placed = any.query(Position.class).parallel();
    String before = any.checksum();
    Map<Runnable, String> refusals =
        Map.of(
            () -> any.get(first, Position.class),
            "other threads are changing it",
            () -> space.nearest(first),
            "other threads are changing it",
            () -> placed.each(p -> {}),
            "other threads are changing it",
            () -> any.query(Health.class).update(h -> h),
            "Cannot write health in place",
            any::spawn,
            "world.defer",
            any::checksum,
            "Cannot take a checksum");
    refusals.forEach(
        (misuse, advice) ->
            assertThatThrownBy(
                    () ->
                        placed.update(
                            position -> {
                              misuse.run();
                              return new Position(1, 1);
                            }))
                .hasMessageContaining(advice));
    assertThatThrownBy(() -> placed.chunks(chunk -> chunk.writeDoubles("position.x")))
        .hasMessageContaining("Use parallel(\"position\")");
    assertThat(any.checksum()).isEqualTo(before);
  }
}
