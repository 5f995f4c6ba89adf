package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.internal.Draws;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.function.LongFunction;
import java.util.random.RandomGenerator;

/** The random numbers of one run of a system: those of the world, and those of each entity. */
final class SystemStreams implements LongFunction<RandomGenerator> {
  private final long family;
  private final SeededRandom world;

  SystemStreams(ThreadGuard guard, Clock clock, String system) {
    family = Draws.family(Draws.stream(Draws.stream(clock.seed, clock.tick), system));
    world = new SeededRandom(Draws.member(family, 0), guard);
  }

  @Override
  public RandomGenerator apply(long id) {
    return id == 0 ? world : new SeededRandom(Draws.member(family, id), null);
  }
}
