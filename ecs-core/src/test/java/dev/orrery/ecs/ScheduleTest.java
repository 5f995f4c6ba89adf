package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private final World world = World.builder().dt(0.5).build();
  private final List<Object> ran = new ArrayList<>();

  private ScheduledSystem add(String name) {
    return world.addSystem(name, tick -> ran.add(name));
  }

  @Test
  void theFirstTickIsOneAndTimeIncludesIt() {
    world.addSystem("clock", tick -> ran.add(tick.number() + " at " + tick.time()));
    assertThat(world.getTick()).isZero();
    world.tick();
    world.tick();
    assertThat(ran).containsExactly("1 at 0.5", "2 at 1.0");
    assertThat(world.getTime()).isEqualTo(1.0);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, -1, Double.NaN, Double.POSITIVE_INFINITY})
  void dtMustBeAboveZero(double dt) {
    assertRefused(INVALID, () -> World.builder().dt(dt), "above 0");
  }

  @Test
  void systemsRunInTheOrderAddedAdjustedByBeforeAndAfter() {
    ScheduledSystem a = add("a");
    add("b");
    add("c");
    add("d").before("b");
    a.after("b");
    world.tick();
    assertThat(ran).containsExactly("d", "b", "a", "c");
  }

  @Test
  void aCycleIsNamedAndChangesNothing() {
    ScheduledSystem a = add("a");
    add("b").after("a");
    add("c").after("b");
    assertRefused(CONFLICT, () -> a.after("c"), "a -> b -> c -> a");
    assertRefused(CONFLICT, () -> a.before("a"), "a -> a");

    assertRefused(CONFLICT, () -> add("a"), "there is one");
    world.tick();
    assertThat(ran).containsExactly("a", "b", "c");
  }

  @Test
  void anOrderMayNameASystemThatComesLater() {
    add("a").after("c");
    add("b").before("d");
    add("c");
    assertThatThrownBy(world::tick)
        .isInstanceOf(SystemFailedException.class)
        .hasMessageContainingAll("'b'", "before 'd'", "no system has that name");
    assertThat(ran).isEmpty();
    add("d");
    world.tick();
    assertThat(ran).containsExactly("b", "c", "a", "d");
  }

  @Test
  void aSystemThatWouldCloseACycleIsNotAdded() {
    add("a").before("c").after("c");
    assertRefused(CONFLICT, () -> add("c"), "cycle");
    assertThat(world.getSystems()).extracting(ScheduledSystem::getName).containsExactly("a");
    world.system("a").close();
    add("c");
    world.tick();
    assertThat(ran).containsExactly("c");
  }

  @Test
  void aPeriodAndAConditionBothHold() {
    List<Long> ticks = new ArrayList<>();
    ScheduledSystem slow =
        world
            .addSystem("slow", tick -> ticks.add(tick.number()))
            .every(3)
            .runIf(tick -> tick.number() != 6);
    IntStream.range(0, 10).forEach(i -> world.tick());
    assertThat(ticks).containsExactly(3L, 9L);
    assertRefused(INVALID, () -> slow.every(0), "1 or more");
  }

  @Test
  void everyAcceptedOrderHoldsAndOnlyCyclesAreRefused() {
    int count = 8;
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      World fresh = World.builder().build();
      List<ScheduledSystem> systems =
          IntStream.range(0, count).mapToObj(i -> fresh.addSystem("s" + i, ran::add)).toList();
      List<int[]> edges = new ArrayList<>();
      for (int step = 0; step < 20; step++) {
        int first = random.nextInt(count);
        int second = random.nextInt(count);
        Runnable order =
            random.nextBoolean()
                ? () -> systems.get(first).before("s" + second)
                : () -> systems.get(second).after("s" + first);
        if (leadsTo(edges, second, first)) {
          assertRefused(CONFLICT, order::run, "cycle");
        } else {
          order.run();
          edges.add(new int[] {first, second});
        }
        for (int[] edge : edges) {
          assertThat(fresh.getSystems())
              .containsSubsequence(systems.get(edge[0]), systems.get(edge[1]));
        }
      }
    }
  }

  private static boolean leadsTo(List<int[]> edges, int from, int to) {
    return from == to
        || edges.stream().anyMatch(edge -> edge[0] == from && leadsTo(edges, edge[1], to));
  }

  @Test
  void aSystemCanBeConditionalSwitchedOffReplacedAndRemoved() {
    ScheduledSystem even = add("even").runIf(tick -> tick.number() % 2 == 0);
    ScheduledSystem off = add("off");
    off.setEnabled(false);
    world.tick();
    world.tick();
    even.replace(tick -> ran.add("new"));
    world.tick();
    off.setEnabled(true);
    world.tick();
    off.close();
    world.tick();
    assertThat(ran).containsExactly("even", "new", "off");
    assertThat(even.getRuns()).isEqualTo(2);
    assertThatIllegalStateException()
        .isThrownBy(() -> off.setEnabled(true))
        .withMessageContaining("was removed");
  }

  @Test
  void systemsChangeOnlyBetweenTicks() {
    world.addSystem("quitter", tick -> world.system("quitter").close());
    assertThatThrownBy(world::tick).hasMessageContaining("between ticks");
  }

  @Test
  void aSystemThatThrowsEndsATickThatCountsAndIsFlushed() {
    Entity entity = world.blueprint().set("hp", 1).spawn();
    world.observe().onAny(change -> ran.add(change.toString()));
    world
        .addSystem(
            "bad",
            tick -> {
              world.set(entity, "hp", 2);
              world.despawn(entity);
              throw new IllegalArgumentException("broken");
            })
        .runIf(tick -> tick.number() == 1);
    add("next");

    SystemFailedException failure = catchThrowableOfType(SystemFailedException.class, world::tick);
    world.tick();

    assertThat(failure)
        .hasMessage("System 'bad' failed in tick 1: broken")
        .hasCauseInstanceOf(IllegalArgumentException.class);
    assertThat(failure.getSystem()).isEqualTo("bad");
    assertThat(failure.getTick()).isEqualTo(1);
    assertThat(ran).containsExactly("CHANGE: entity 1 {hp=1.0} -> entity 1 {hp=2.0}", "next");
  }

  @Test
  void aSecondThreadIsRefusedDuringATickAndWelcomeAfterIt() {
    Entity entity = world.blueprint().set("hp", 1).spawn();
    Group all = world.group();
    List<Runnable> uses =
        List.of(
            world::spawn,
            world::tick,
            world::flush,
            all::count,
            () -> all.each(ran::add),
            () -> world.get(entity, "hp"),
            () -> world.set(entity, "hp", 2),
            () -> world.despawn(entity),
            () -> world.getResources().set("score", 1),
            () -> world.observe().onAdd(ran::add));
    world.addSystem(
        "host",
        tick -> {
          for (Runnable use : uses) {
            assertThatThrownBy(() -> onOtherThread(use))
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("one thread at a time");
          }
        });
    world.tick();
    onOtherThread(world::spawn);
    assertThat(world.capture(all.toList())).hasToString("[entity 1 {hp=1.0}, entity 2 {}]");
  }

  private static void onOtherThread(Runnable work) {
    CompletableFuture.runAsync(work, task -> new Thread(task).start()).join();
  }
}
