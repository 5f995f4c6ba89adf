package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.internal.Draws;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One stream of {@link Draws} as a generator. It works out bounded and normal numbers itself, since
 * the JDK's own methods for those differ between its releases.
 */
final class SeededRandom extends Draws implements RandomGenerator {
  /** Null for the stream of an entity, which any thread may have to itself. */
  private final @Nullable ThreadGuard guard;

  SeededRandom(long stream, @Nullable ThreadGuard guard) {
    this.guard = guard;
    begin(stream);
  }

  private Draws draws() {
    ParallelScope scope = guard == null ? null : guard.scope();
    if (scope != null && scope.isSplit()) {
      throw new IllegalStateException(
          "Cannot draw from tick.random() in parallel work, where the order of draws would vary. Use tick.random(entity).");
    }
    return this;
  }

  @Override
  public long nextLong() {
    return draws().next();
  }

  @Override
  public long nextLong(long bound) {
    return nextLong(0, bound);
  }

  @Override
  public long nextLong(long origin, long bound) {
    checkRange(origin < bound);
    return draws().randomInt(origin, bound - 1);
  }

  @Override
  public int nextInt(int bound) {
    return (int) nextLong(0, bound);
  }

  @Override
  public int nextInt(int origin, int bound) {
    return (int) nextLong(origin, bound);
  }

  @Override
  public double nextDouble(double bound) {
    return nextDouble(0, bound);
  }

  @Override
  public double nextDouble(double origin, double bound) {
    checkRange(origin < bound && Double.isFinite(bound - origin));
    return Math.min(draws().random(origin, bound), Math.nextDown(bound));
  }

  @Override
  public float nextFloat(float bound) {
    return nextFloat(0, bound);
  }

  @Override
  public float nextFloat(float origin, float bound) {
    return Math.min((float) nextDouble(origin, bound), Math.nextDown(bound));
  }

  @Override
  public double nextGaussian() {
    return nextGaussian(0, 1);
  }

  @Override
  public double nextGaussian(double mean, double deviation) {
    return draws().normal(mean, deviation);
  }

  @Override
  public double nextExponential() {
    return draws().exponential(1);
  }

  private static void checkRange(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException(
          "Cannot draw from an empty or endless range: the bound must be above the origin.");
    }
  }
}
