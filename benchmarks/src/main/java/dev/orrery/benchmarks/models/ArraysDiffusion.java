package dev.orrery.benchmarks.models;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Diffusion on two arrays of doubles. Each cell shares half of its heat among its eight neighbours.
 */
final class ArraysDiffusion implements Run {
  private final int side;
  private double[] heat;
  private double[] next;

  ArraysDiffusion(int side, int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    this.side = side;
    heat = new double[side * side];
    next = new double[heat.length];
    Arrays.setAll(heat, cell -> random.nextDouble());
  }

  /** The cells that are a little warmer than the mean are of the kind 1. */
  static List<Agent> byWarmth(double[] cells) {
    return Arrays.stream(cells).mapToObj(cell -> Agent.of(cell > 0.51 ? 1 : 0)).toList();
  }

  @Override
  public void step() {
    double[] now = heat;
    for (int y = 0; y < side; y++) {
      int row = y * side;
      int above = (y + side - 1) % side * side;
      int below = (y + 1) % side * side;
      for (int x = 0; x < side; x++) {
        int left = x == 0 ? side - 1 : x - 1;
        int right = x == side - 1 ? 0 : x + 1;
        double around =
            now[above + left]
                + now[above + x]
                + now[above + right]
                + now[row + left]
                + now[row + right]
                + now[below + left]
                + now[below + x]
                + now[below + right];
        next[row + x] = now[row + x] * 0.5 + around * (0.5 / 8);
      }
    }
    heat = next;
    next = now;
  }

  @Override
  public List<Agent> agents() {
    return byWarmth(heat);
  }
}
