package dev.orrery.benchmarks.models;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Flocking on plain arrays. Each step sorts the birds into cells as wide as their sight. */
final class ArraysFlocking implements Run {
  private final double side;
  private final int cells;
  private final double[] x;
  private final double[] y;
  private double[] dx;
  private double[] dy;
  private double[] nextDx;
  private double[] nextDy;
  private final int[] starts;
  private final int[] sorted;

  ArraysFlocking(int count, int side, int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    this.side = side;
    cells = (int) (side / MasonFlocking.SIGHT);
    x = random.doubles(count, 0, side).toArray();
    y = random.doubles(count, 0, side).toArray();
    dx = new double[count];
    dy = new double[count];
    nextDx = new double[count];
    nextDy = new double[count];
    starts = new int[cells * cells + 1];
    sorted = new int[count];
    for (int i = 0; i < count; i++) {
      head(i, random.nextDouble(-1, 1), random.nextDouble(-1, 1));
    }
    turn();
  }

  private void head(int bird, double towardX, double towardY) {
    double length = Math.sqrt(towardX * towardX + towardY * towardY);
    nextDx[bird] = towardX / length;
    nextDy[bird] = towardY / length;
  }

  private void turn() {
    double[] oldDx = dx;
    double[] oldDy = dy;
    dx = nextDx;
    dy = nextDy;
    nextDx = oldDx;
    nextDy = oldDy;
  }

  private int cell(double at) {
    return Math.min(cells - 1, (int) (at * cells / side));
  }

  @Override
  public void step() {
    Arrays.fill(starts, 0);
    for (int i = 0; i < x.length; i++) {
      starts[cell(y[i]) * cells + cell(x[i])]++;
    }
    for (int cell = 1; cell < starts.length; cell++) {
      starts[cell] += starts[cell - 1];
    }
    for (int i = 0; i < x.length; i++) {
      sorted[--starts[cell(y[i]) * cells + cell(x[i])]] = i;
    }
    for (int i = 0; i < x.length; i++) {
      steer(i);
    }
    turn();
    for (int i = 0; i < x.length; i++) {
      x[i] = wrap(x[i] + dx[i]);
      y[i] = wrap(y[i] + dy[i]);
    }
  }

  private void steer(int bird) {
    double pullX = 0;
    double pullY = 0;
    int mates = 0;
    int column = cell(x[bird]);
    int row = cell(y[bird]);
    for (int j = row - 1; j <= row + 1; j++) {
      for (int i = column - 1; i <= column + 1; i++) {
        int cell = (j + cells) % cells * cells + (i + cells) % cells;
        for (int at = starts[cell]; at < starts[cell + 1]; at++) {
          int other = sorted[at];
          double awayX = shortest(x[other] - x[bird]);
          double awayY = shortest(y[other] - y[bird]);
          double squared = awayX * awayX + awayY * awayY;
          if (squared <= MasonFlocking.SIGHT * MasonFlocking.SIGHT && other != bird) {
            double weight =
                MasonFlocking.COHERE
                    - (squared < MasonFlocking.GAP * MasonFlocking.GAP
                        ? MasonFlocking.SEPARATE
                        : 0);
            pullX += awayX * weight + dx[other] * MasonFlocking.ALIGN;
            pullY += awayY * weight + dy[other] * MasonFlocking.ALIGN;
            mates++;
          }
        }
      }
    }
    head(bird, dx[bird] + pullX / Math.max(mates, 1), dy[bird] + pullY / Math.max(mates, 1));
  }

  private double shortest(double way) {
    return way > side / 2 ? way - side : way < -side / 2 ? way + side : way;
  }

  private double wrap(double at) {
    return at < 0 ? at + side : at >= side ? at - side : at;
  }

  @Override
  public List<Agent> agents() {
    return IntStream.range(0, x.length)
        .mapToObj(i -> new Agent(0, x[i], y[i], dx[i], dy[i]))
        .toList();
  }
}
