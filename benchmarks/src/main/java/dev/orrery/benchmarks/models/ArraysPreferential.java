package dev.orrery.benchmarks.models;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Preferential attachment on a plain array of the ends of all links. */
final class ArraysPreferential implements Run {
  private final SplittableRandom random;
  private int[] ends = {0, 1};
  private int nodes = 2;

  ArraysPreferential(int seed) {
    random = new SplittableRandom(seed);
  }

  @Override
  public void step() {
    int size = 2 * nodes - 2;
    ends = size == ends.length ? Arrays.copyOf(ends, 2 * size) : ends;
    ends[size] = nodes++;
    ends[size + 1] = ends[random.nextInt(size)];
  }

  @Override
  public List<Agent> agents() {
    int[] incoming = new int[nodes];
    for (int link = 0; link < nodes - 1; link++) {
      incoming[ends[2 * link + 1]]++;
    }
    return Arrays.stream(incoming).mapToObj(Agent::of).toList();
  }
}
