package dev.orrery.benchmarks.models;

import java.util.SplittableRandom;

/** The random order in which the agents of a model on plain arrays take their turns. */
final class Turns {
  private Turns() {}

  /** Fills the start of an array with the numbers below a count, shuffled. */
  static int[] shuffle(int[] order, int count, SplittableRandom random) {
    for (int i = 0; i < count; i++) {
      int other = random.nextInt(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
    return order;
  }
}
