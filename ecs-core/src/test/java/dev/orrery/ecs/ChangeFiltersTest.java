package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static dev.orrery.ecs.Snapshots.module;
import static dev.orrery.ecs.Snapshots.saved;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeFiltersTest {
  record Health(int points) {}

  record Bar(int width) {}

  private final World world = World.builder().build();

  @Test
  void aSystemSeesWhatHasChangedSinceItLastRan() {
    var wounded = world.query(Bar.class, Health.class).changed(Health.class);
    List<List<Entity>> seen = new ArrayList<>();
    world.addSystem("bars", tick -> wounded.update((bar, health) -> new Bar(health.points() * 2)));
    world.addSystem("log", tick -> seen.add(wounded.toList())).every(2);
    List<Entity> all = world.blueprint().set(new Health(5)).set(new Bar(0)).spawn(4);
    world.tick();
    world.tick();
    world.set(all.get(1), new Health(7));
    world.set(all.get(2), new Health(5));
    world.set(all.get(3), new Bar(1));
    world.tick();
    world.tick();
    assertThat(seen).containsExactly(all, List.of(all.get(1)));
    assertThat(all)
        .extracting(entity -> world.get(entity, Bar.class).width())
        .containsExactly(10, 14, 10, 1);
  }

  @Test
  void aSystemDoesNotChaseItsOwnWritesButSeesItsOwnSpawns() {
    Query1<Health> changed = world.query(Health.class).changed(Health.class);
    world.addSystem(
        "double",
        tick -> {
          changed.update(health -> new Health(2 * health.points()));
          if (tick.number() == 1) {
            world.immediately(() -> world.spawn(new Health(10)));
            world.spawn(new Health(100));
          }
        });
    world.spawn(new Health(1));
    IntStream.range(0, 4).forEach(i -> world.tick());
    assertThat(world.query(Health.class).toList())
        .extracting(entity -> world.get(entity, Health.class).points())
        .containsExactly(2, 20, 200);
  }

  @Test
  void outsideASystemItIsRefused() {
    Query1<Health> changed = world.query(Health.class).changed(Health.class);
    assertThatThrownBy(changed::count).hasMessageContaining("outside a system");
    assertRefused(INVALID, changed::observe, "changed, added or removed");
    assertRefused(INVALID, () -> world.group().added(new String[0]), "Name a component");
  }

  /** Systems that run at different periods, and note what each filter gives them. */
  private static WorldModule watchers(Map<String, Object> seen) {
    return module(
        "watchers",
        1,
        installation -> {
          World world = installation.getWorld();
          for (int period = 1; period <= 3; period++) {
            String name = "every" + period;
            ScheduledSystem system =
                world
                    .addSystem(
                        name,
                        tick -> {
                          List<Entity> visited = Collections.synchronizedList(new ArrayList<>());
                          world
                              .query(Health.class)
                              .changed(Health.class)
                              .parallel()
                              .eachWithEntity((entity, health) -> visited.add(entity));
                          seen.put(
                              name,
                              List.of(
                                  visited.stream().sorted().toList(),
                                  world.group().added(Health.class).toList(),
                                  world.group().removed(Health.class).toList(),
                                  world.removed(Health.class)));
                        })
                    .every(period);
            if (period > 1) {
              system.reads(Health.class);
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void allFiltersAgreeWithAModelThroughUndoAndSnapshots(long seed) {
    Random random = new Random(seed);
    Map<String, Object> seen = new ConcurrentHashMap<>();
    World.Builder builder = World.builder().threads(seed % 2 == 0 ? 4 : 1).module(watchers(seen));
    builder.eager = true;
    World live = builder.build();
    List<Entity> living = new ArrayList<>();
    Map<Integer, SortedMap<Entity, Integer>> lastSeen = new HashMap<>();
    Map<Integer, Set<Entity>> touched =
        Map.of(1, new HashSet<>(), 2, new HashSet<>(), 3, new HashSet<>());
    SortedMap<Entity, Integer> held = new TreeMap<>();
    for (int tick = 1; tick <= 120; tick++) {
      World now = live;
      Map<Entity, Integer> before = new HashMap<>(held);
      for (int left = random.nextInt(30); left > 0; left--) {
        if (living.isEmpty() || random.nextInt(4) == 0) {
          living.add(now.spawn());
        }
        Entity entity = living.get(random.nextInt(living.size()));
        switch (random.nextInt(8)) {
          case 0 -> {
            now.despawn(entity);
            living.remove(entity);
            held.remove(entity);
          }
          case 1 -> {
            now.remove(entity, Health.class);
            held.remove(entity);
          }
          case 2 -> now.set(entity, new Bar(left));
          case 3 -> failAtomically(now, () -> now.set(entity, new Health(-1)));
          default -> {
            held.put(entity, random.nextInt(3));
            now.set(entity, new Health(held.get(entity)));
          }
        }
      }
      held.keySet().stream()
          .filter(entity -> !held.get(entity).equals(before.get(entity)))
          .forEach(entity -> touched.values().forEach(set -> set.add(entity)));
      live = random.nextInt(4) == 0 ? builder.restore(saved(live)) : live;
      live.tick();
      for (int period = 1; period <= 3; period++) {
        if (tick % period == 0) {
          SortedMap<Entity, Integer> then = lastSeen.getOrDefault(period, new TreeMap<>());
          List<Entity> lost =
              then.keySet().stream().filter(entity -> !held.containsKey(entity)).toList();
          assertThat(seen.get("every" + period))
              .as("tick %d, period %d", tick, period)
              .isEqualTo(
                  List.of(
                      held.keySet().stream().filter(touched.get(period)::contains).toList(),
                      held.keySet().stream().filter(entity -> !then.containsKey(entity)).toList(),
                      lost.stream().filter(living::contains).toList(),
                      lost));
          lastSeen.put(period, new TreeMap<>(held));
          touched.get(period).clear();
        }
      }
    }
  }
}
