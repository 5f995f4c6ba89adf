package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TickRandomTest {
  private static Object inFirstTick(long seed, String system, Function<Tick, ?> draw) {
    World world = World.builder().seed(seed).build();
    List<Object> drawn = new ArrayList<>();
    world.addSystem(system, tick -> drawn.add(draw.apply(tick)));
    world.tick();
    return drawn.get(0);
  }

  private static String sample(RandomGenerator random) {
    return List.of(
            random.nextLong(),
            random.nextInt(),
            random.nextInt(100),
            random.nextDouble(),
            random.nextFloat(),
            random.nextBoolean(),
            random.nextDouble(2, 3),
            random.nextGaussian())
        .toString();
  }

  @Test
  void theDrawsOfASeedAreTheSameInEveryRelease() {
    assertThat(
            inFirstTick(7, "s", tick -> sample(tick.random()) + sample(tick.random(new Entity(5)))))
        .isEqualTo(
            "[5512704086870426290, -987821756, 17, 0.16177383966665582, 0.4146372, true, 2.173328717777788, -0.8262650077767316]"
                + "[591728282244428085, -950350753, 75, 0.4772970101966604, 0.9121942, false, 2.3008012141824983, -1.1977780429975433]");
  }

  @Test
  void seedAndSystemEachGiveOtherNumbers() {
    Function<Tick, Long> draw = tick -> tick.random().nextLong();
    assertThat(
            List.of(
                inFirstTick(1, "a", draw), inFirstTick(2, "a", draw), inFirstTick(1, "b", draw)))
        .doesNotHaveDuplicates();
  }

  @Test
  void theWorldsNumbersGoOnAndAnEntitysBeginAnew() {
    Function<Supplier<RandomGenerator>, Long> distinctOfThree =
        random -> LongStream.generate(() -> random.get().nextLong()).limit(3).distinct().count();
    assertThat(inFirstTick(1, "a", tick -> distinctOfThree.apply(tick::random))).isEqualTo(3L);
    assertThat(inFirstTick(1, "a", tick -> distinctOfThree.apply(() -> tick.random(new Entity(1)))))
        .isEqualTo(1L);
  }

  @Test
  void boundsAreKeptAndAllValuesCome() {
    assertThat(
            inFirstTick(
                1, "a", tick -> tick.random().ints(600, -2, 4).boxed().collect(Collectors.toSet())))
        .isEqualTo(Set.of(-2, -1, 0, 1, 2, 3));
    assertThatThrownBy(() -> inFirstTick(1, "a", tick -> tick.random().nextInt(0)))
        .hasRootCauseInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void parallelWorkMayNotShareTheWorldsNumbers() {
    World world = World.builder().threads(1).build();
    world.addSystem(
        "a",
        tick -> {
          RandomGenerator shared = tick.random();
          world.split(10, (thread, from, to) -> shared.nextInt());
        });
    assertThatThrownBy(world::tick).hasMessageContaining("Use tick.random(entity)");
  }
}
