package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Neighbouring rows that change alike are copied together, and an observer must not notice. */
class ChangeRunsPropertyTest {
  record Heat(int place, int value) {}

  record Load(int place, int value) {}

  private record State(Heat heat, Load load) {}

  private record Heard(Entity entity, State old, State now, List<String> changed) {}

  private final World world = World.builder().build();
  private final List<Entity> entities = new ArrayList<>();

  static IntStream seeds() {
    return IntStream.range(0, 20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anObserverHearsTheDifferenceBetweenTwoFlushes(int seed) {
    Random random = new Random(seed);
    spawn(1100);
    List<Heard> heard = new ArrayList<>();
    world
        .query(Heat.class, Load.class)
        .observe()
        .onAny(
            change ->
                heard.add(
                    new Heard(
                        change.getEntity(),
                        stateOf(change.getOld()),
                        stateOf(change.getCurrent()),
                        change.getChanged().stream().sorted().toList())));

    for (int round = 0; round < 20; round++) {
      Map<Entity, State> before = states();
      IntStream.range(0, 1 + random.nextInt(3)).forEach(i -> write(random));
      heard.clear();
      world.flush();
      assertThat(heard).containsExactlyElementsOf(differencesFrom(before));
    }
  }

  private void spawn(int count) {
    for (int i = 0; i < count; i++) {
      entities.add(world.spawn(new Heat(entities.size(), 0), new Load(entities.size(), 0)));
    }
  }

  /** Spawns a few entities, or changes one or both components in a range of them. */
  private void write(Random random) {
    IntUnaryOperator heating = stepInRange(random);
    IntUnaryOperator loading = stepInRange(random);
    switch (random.nextInt(4)) {
      case 0 -> spawn(1 + random.nextInt(5));
      case 1 ->
          world
              .query(Heat.class)
              .update(heat -> new Heat(heat.place, heat.value + heating.applyAsInt(heat.place)));
      case 2 ->
          world
              .query(Load.class)
              .update(load -> new Load(load.place, load.value + loading.applyAsInt(load.place)));
      default -> {
        // One by one in id order, so that changes of different components lie side by side.
        for (Entity entity : entities) {
          Heat heat = world.get(entity, Heat.class);
          Load load = world.get(entity, Load.class);
          world.set(entity, new Heat(heat.place, heat.value + heating.applyAsInt(heat.place)));
          world.set(entity, new Load(load.place, load.value + loading.applyAsInt(load.place)));
        }
      }
    }
  }

  private IntUnaryOperator stepInRange(Random random) {
    int from = random.nextInt(entities.size());
    int to = from + random.nextInt(entities.size());
    int step = random.nextBoolean() ? 1 : -1;
    return place -> place >= from && place < to ? step : 0;
  }

  private static State stateOf(EntityState state) {
    return new State(state.getOrNull(Heat.class), state.getOrNull(Load.class));
  }

  private Map<Entity, State> states() {
    Map<Entity, State> states = new LinkedHashMap<>();
    for (Entity entity : entities) {
      states.put(entity, new State(world.get(entity, Heat.class), world.get(entity, Load.class)));
    }
    return states;
  }

  private List<Heard> differencesFrom(Map<Entity, State> before) {
    List<Heard> differences = new ArrayList<>();
    states()
        .forEach(
            (entity, now) -> {
              State old = before.getOrDefault(entity, new State(null, null));
              List<String> changed = new ArrayList<>();
              if (!now.heat.equals(old.heat)) {
                changed.add("heat");
              }
              if (!now.load.equals(old.load)) {
                changed.add("load");
              }
              if (!changed.isEmpty()) {
                differences.add(new Heard(entity, old, now, changed));
              }
            });
    return differences;
  }
}
