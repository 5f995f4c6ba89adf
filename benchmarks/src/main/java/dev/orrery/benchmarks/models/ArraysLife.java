package dev.orrery.benchmarks.models;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Life on two arrays of bytes. */
final class ArraysLife implements Run {
  private final int side;
  private byte[] cells;
  private byte[] next;

  ArraysLife(int side, int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    this.side = side;
    cells = new byte[side * side];
    next = new byte[cells.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = (byte) (random.nextDouble() < 0.3 ? 1 : 0);
    }
  }

  @Override
  public void step() {
    byte[] now = cells;
    for (int y = 0; y < side; y++) {
      int row = y * side;
      int above = (y + side - 1) % side * side;
      int below = (y + 1) % side * side;
      for (int x = 0; x < side; x++) {
        int left = x == 0 ? side - 1 : x - 1;
        int right = x == side - 1 ? 0 : x + 1;
        int n =
            now[above + left]
                + now[above + x]
                + now[above + right]
                + now[row + left]
                + now[row + right]
                + now[below + left]
                + now[below + x]
                + now[below + right];
        next[row + x] = (byte) (n == 3 || (n == 2 && now[row + x] == 1) ? 1 : 0);
      }
    }
    cells = next;
    next = now;
  }

  @Override
  public List<Agent> agents() {
    return IntStream.range(0, cells.length).mapToObj(i -> Agent.of(cells[i])).toList();
  }
}
