package dev.orrery.benchmarks.models;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Agents who give a coin to a random other, on a plain array. */
final class ArraysCoins implements Run {
  private final SplittableRandom random;
  private final int[] wealth;
  private final int[] order;

  ArraysCoins(int count, int seed) {
    random = new SplittableRandom(seed);
    wealth = new int[count];
    order = new int[count];
    Arrays.fill(wealth, 1);
  }

  @Override
  public void step() {
    for (int giver : Turns.shuffle(order, wealth.length, random)) {
      if (wealth[giver] > 0) {
        wealth[giver]--;
        wealth[random.nextInt(wealth.length)]++;
      }
    }
  }

  @Override
  public List<Agent> agents() {
    return Arrays.stream(wealth).mapToObj(Agent::of).toList();
  }
}
