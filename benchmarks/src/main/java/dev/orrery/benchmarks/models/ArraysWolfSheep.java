package dev.orrery.benchmarks.models;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Wolf-sheep on plain arrays. The dead are swept out after each species has had its turns. */
final class ArraysWolfSheep implements Run {
  private static final int REGROW = 10;

  private final SplittableRandom random;
  private final int side;
  private final int[] grass;
  private final Herd sheep = new Herd();
  private final Herd wolves = new Herd();

  /** For each cell the first sheep in it, plus 1, while the wolves hunt. */
  private final int[] firstSheep;

  private int[] nextSheep = {};
  private int[] order = {};
  private int tick;

  private static final class Herd {
    int[] cells = new int[1024];
    double[] energies = new double[cells.length];
    int size;

    void add(int cell, double energy) {
      if (size == cells.length) {
        cells = Arrays.copyOf(cells, 2 * size);
        energies = Arrays.copyOf(energies, 2 * size);
      }
      cells[size] = cell;
      energies[size++] = energy;
    }

    void bury() {
      int living = 0;
      for (int i = 0; i < size; i++) {
        cells[living] = cells[i];
        energies[living] = energies[i];
        living += energies[i] > 0 ? 1 : 0;
      }
      size = living;
    }
  }

  ArraysWolfSheep(int animals, int side, int seed) {
    this.random = new SplittableRandom(seed);
    this.side = side;
    grass = new int[side * side];
    firstSheep = new int[grass.length];
    Arrays.setAll(grass, cell -> random.nextBoolean() ? 0 : 1 + random.nextInt(REGROW));
    for (int i = 0; i < animals; i++) {
      boolean isSheep = i < animals * 2 / 3;
      (isSheep ? sheep : wolves)
          .add(random.nextInt(grass.length), 1 + random.nextInt(isSheep ? 10 : 26));
    }
  }

  @Override
  public void step() {
    tick++;
    for (int turn = 0, count = shuffle(sheep); turn < count; turn++) {
      int cell = wander(sheep, order[turn]);
      boolean eats = grass[cell] <= tick;
      grass[cell] = eats ? tick + REGROW : grass[cell];
      live(sheep, order[turn], eats ? 5 : 0, 0.4);
    }
    sheep.bury();
    listSheep();
    for (int turn = 0, count = shuffle(wolves); turn < count; turn++) {
      live(wolves, order[turn], hunt(wander(wolves, order[turn])) ? 13 : 0, 0.2);
    }
    wolves.bury();
    sheep.bury();
  }

  private int shuffle(Herd herd) {
    order =
        Turns.shuffle(order.length < herd.size ? new int[2 * herd.size] : order, herd.size, random);
    return herd.size;
  }

  private int wander(Herd herd, int animal) {
    int x;
    int y;
    do {
      int way = random.nextInt(8);
      way += way / 4;
      x = herd.cells[animal] % side + way % 3 - 1;
      y = herd.cells[animal] / side + way / 3 - 1;
    } while (x < 0 || y < 0 || x >= side || y >= side);
    herd.cells[animal] = y * side + x;
    return herd.cells[animal];
  }

  private void live(Herd herd, int animal, double meal, double birth) {
    double left = herd.energies[animal] - 1 + meal;
    boolean breeds = left >= 1 && random.nextDouble() < birth;
    herd.energies[animal] = left < 1 ? 0 : breeds ? left / 2 : left;
    if (breeds) {
      herd.add(herd.cells[animal], left / 2);
    }
  }

  private void listSheep() {
    Arrays.fill(firstSheep, 0);
    nextSheep = nextSheep.length < sheep.size ? new int[2 * sheep.size] : nextSheep;
    for (int i = 0; i < sheep.size; i++) {
      nextSheep[i] = firstSheep[sheep.cells[i]];
      firstSheep[sheep.cells[i]] = i + 1;
    }
  }

  private boolean hunt(int cell) {
    int prey = -1;
    for (int at = firstSheep[cell] - 1, seen = 0; at >= 0; at = nextSheep[at] - 1) {
      if (sheep.energies[at] > 0 && (++seen == 1 || random.nextInt(seen) == 0)) {
        prey = at;
      }
    }
    if (prey >= 0) {
      sheep.energies[prey] = 0;
    }
    return prey >= 0;
  }

  @Override
  public List<Agent> agents() {
    return IntStream.range(0, sheep.size + wolves.size)
        .mapToObj(i -> Agent.of(i < sheep.size ? 0 : 1))
        .toList();
  }
}
