package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.ecs.internal.Draws;
import org.jspecify.annotations.Nullable;

/**
 * Samples the Poisson and binomial distributions. Large parameters are reduced with gamma variates,
 * so sampling is exact and takes few steps. Seeded runs depend on the results, so they must never
 * change.
 */
public final class DiscreteDistributions {
  private static final int FEW = 16;

  private DiscreteDistributions() {}

  /**
   * Returns the work budget that one sample costs. Each doubling of the parameter beyond {@code
   * FEW} takes about as long as visiting 32 list elements.
   */
  private static long price(double count) {
    return FEW + 32L * Math.max(0, Math.getExponent(Math.max(1, count) / FEW));
  }

  /** Draws a Poisson variate, or returns null if the mean is negative, NaN or at least 2^62. */
  public static @Nullable Object poisson(WorkBudget work, Draws draws, double mean) {
    if (!(mean >= 0 && mean < 0x1p62)) {
      return null;
    }
    work.visit(price(mean));
    long count = 0;
    double left = mean;
    while (left > FEW) {
      long events = (long) (left * 7 / 8);
      double time = gamma(draws, events);
      if (time > left) {
        return count + successes(draws, events - 1, left / time);
      }
      count += events;
      left -= time;
    }
    for (left -= draws.exponential(1); left > 0; left -= draws.exponential(1)) {
      count++;
    }
    return count;
  }

  /**
   * Draws a binomial variate, or returns null if the number of trials is negative or the
   * probability is outside 0 to 1.
   */
  public static @Nullable Object binomial(
      WorkBudget work, Draws draws, long trials, double probability) {
    work.visit(price((double) trials));
    return trials >= 0 && probability >= 0 && probability <= 1
        ? successes(draws, trials, probability)
        : null;
  }

  /**
   * Counts the successes in a number of trials. The median of n uniform numbers is a beta variate,
   * so drawing it decides half of the trials at once.
   */
  private static long successes(Draws draws, long trials, double probability) {
    long count = 0;
    long left = trials;
    double chance = probability;
    while (left > FEW) {
      long rank = left / 2 + 1;
      double below = gamma(draws, rank);
      double middle = below / (below + gamma(draws, left - rank + 1));
      if (middle < chance) {
        count += rank;
        left -= rank;
        chance = (chance - middle) / (1 - middle);
      } else {
        left = rank - 1;
        chance /= middle;
      }
    }
    for (; left > 0; left--) {
      count += draws.chance(chance) ? 1 : 0;
    }
    return count;
  }

  /**
   * Draws a gamma variate by the rejection method of Marsaglia and Tsang, which accepts more than
   * 95% of its attempts.
   */
  private static double gamma(Draws draws, long shape) {
    double offset = (double) shape - 1.0 / 3;
    while (true) {
      double normal = draws.normal(0, 1);
      double root = 1 + normal / Math.sqrt(9 * offset);
      double cube = root * root * root;
      if (root > 0
          && -draws.exponential(1)
              < normal * normal / 2 + offset * (1 - cube + StrictMath.log(cube))) {
        return offset * cube;
      }
    }
  }
}
