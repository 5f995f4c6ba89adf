package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static dev.orrery.ecs.Snapshots.saved;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventsTest {
  record Hit(Entity target, int damage) {}

  record Health(int points) {}

  private final World world = World.builder().build();

  private static List<Integer> damages(Events.Reader<Hit> reader) {
    return reader.read().stream().map(Hit::damage).toList();
  }

  @Test
  void oneSystemTellsAnother() {
    Entity knight = world.spawn(new Health(20));
    Events<Hit> hits = world.events(Hit.class);
    Events.Reader<Hit> unread = hits.reader("wound");
    world.addSystem("attack", tick -> hits.send(new Hit(knight, tick.random().nextInt(1, 7))));
    world.addSystem(
        "wound",
        tick -> {
          for (Hit hit : unread.read()) {
            Health health = world.find(hit.target(), Health.class);
            if (health != null) {
              world.set(hit.target(), new Health(health.points() - hit.damage()));
            }
          }
        });
    world.tick();
    assertThat(world.get(knight, Health.class).points()).isBetween(14, 19);
    world.despawn(knight);
    world.tick();
    assertThat(world.find(knight, "health")).isNull();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void eachReaderGetsEveryEventOnceThroughUndoAndSnapshots(long seed) {
    Random random = new Random(seed);
    World live = world;
    Map<String, List<Integer>> unread = new TreeMap<>();
    for (int step = 0; step < 3000; step++) {
      Events<Hit> hits = live.events(Hit.class);
      String name = "reader" + random.nextInt(3);
      int damage = step;
      switch (random.nextInt(12)) {
        case 0, 1 -> {
          assertThat(damages(hits.reader(name))).isEqualTo(unread.getOrDefault(name, List.of()));
          unread.put(name, new ArrayList<>());
        }
        case 2 ->
            failAtomically(
                live,
                () -> {
                  hits.send(new Hit(null, -1));
                  hits.reader(name).read();
                  hits.reader("reader0").close();
                });
        case 3 -> live.tick();
        case 4 -> {
          World copy = World.builder().restore(saved(live));
          assertThat(copy.checksum()).isEqualTo(live.checksum());
          live = copy;
        }
        case 5 -> {
          hits.reader(name).close();
          unread.remove(name);
        }
        default -> {
          hits.send(new Hit(null, damage));
          unread.values().forEach(list -> list.add(damage));
        }
      }
    }
  }

  private static WorldModule module(Consumer<Installation> install) {
    return new WorldModule() {
      @Override
      public String getName() {
        return "test";
      }

      @Override
      public void install(Installation installation) {
        install.accept(installation);
      }
    };
  }

  @Test
  void aReaderThatWasClosedStaysClosedAfterARestore() {
    WorldModule module =
        module(installation -> installation.getWorld().events(Hit.class).reader("once"));
    World live = World.builder().module(module).build();
    live.events(Hit.class).reader("once").close();
    World copy = World.builder().module(module).restore(saved(live));
    List.of(live, copy).forEach(each -> each.events(Hit.class).send(new Hit(null, 1)));
    assertThat(copy.checksum()).isEqualTo(live.checksum());
  }

  @Test
  void anInputThatThrowsFailsTheTickThoughASystemCatchesIt() {
    List<String> caught = new ArrayList<>();
    World live =
        World.builder()
            .module(
                module(
                    installation -> {
                      Supplier<Double> rain =
                          installation.input(
                              "rain",
                              Double.class,
                              () -> {
                                throw new IllegalStateException("The gauge is away.");
                              });
                      installation
                          .getWorld()
                          .addSystem(
                              "grow", tick -> caught.add(catchThrowable(rain::get).getMessage()));
                    }))
            .build();
    assertThatThrownBy(live::tick).hasMessage("Input 'rain' failed in tick 1: The gauge is away.");
    assertThat(caught).hasSize(1);
  }

  @Test
  void whatWaitsCountsInTheChecksum() {
    Events.Reader<Hit> reader = world.events(Hit.class).reader("r");
    String empty = world.checksum();
    world.events(Hit.class).send(new Hit(null, 1));
    assertThat(world.checksum()).isNotEqualTo(empty);
    reader.read();
    assertThat(world.checksum()).isEqualTo(empty);
  }

  @Test
  void parallelWorkSendsAndDrawsAsOneThreadWould() {
    List<List<Integer>> results = new ArrayList<>();
    for (int threads : List.of(1, 4)) {
      World.Builder builder = World.builder().seed(3).threads(threads);
      builder.eager = true;
      World shared = builder.build();
      shared.blueprint().set(new Health(1)).spawn(2000);
      Events<Hit> hits = shared.events(Hit.class);
      Events.Reader<Hit> reader = hits.reader("r");
      for (String name : List.of("a", "b")) {
        shared
            .addSystem(
                name,
                tick ->
                    shared
                        .query(Health.class)
                        .parallel()
                        .eachWithEntity(
                            (entity, health) ->
                                hits.send(new Hit(entity, tick.random(entity).nextInt(1000)))))
            .reads(Health.class);
      }
      shared.tick();
      results.add(damages(reader));
    }
    assertThat(results.get(0)).hasSize(4000).isEqualTo(results.get(1));
    assertThat(results.get(0).subList(0, 2000)).isNotEqualTo(results.get(0).subList(2000, 4000));
  }

  @Test
  void aReaderThatNeverReadsIsNamed() {
    Events<Hit> hits = world.events(Hit.class);
    Events.Reader<Hit> idle = hits.reader("idle");
    IntStream.range(0, 1 << 20).forEach(i -> hits.send(new Hit(null, i)));
    assertRefused(LIMIT, () -> hits.send(new Hit(null, 0)), "reader 'idle'");
    idle.close();
    Events.Reader<Hit> fresh = hits.reader("fresh");
    hits.send(new Hit(null, 7));
    assertThat(damages(fresh)).containsExactly(7);
  }
}
