package dev.orrery.benchmarks.models;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Bank reserves on plain arrays. The people of a cell are a linked list, of their numbers plus 1.
 */
final class ArraysBank implements Run {
  private static final double RESERVE = 0.5;

  private final SplittableRandom random;
  private final int side;
  private final int[] cells;
  private final int[] firsts;
  private final int[] nexts;
  private final int[] order;
  private final double[] wallets;
  private final double[] savings;
  private final double[] loans;
  private double deposits;
  private double lent;

  ArraysBank(int count, int side, int seed) {
    this.random = new SplittableRandom(seed);
    this.side = side;
    cells = new int[count];
    firsts = new int[side * side];
    nexts = new int[count];
    order = new int[count];
    wallets = random.ints(count, 1, 12).asDoubleStream().toArray();
    savings = new double[count];
    loans = new double[count];
    for (int person = 0; person < count; person++) {
      enter(person, random.nextInt(firsts.length));
    }
  }

  private void enter(int person, int cell) {
    cells[person] = cell;
    nexts[person] = firsts[cell];
    firsts[cell] = person + 1;
  }

  private void leave(int person) {
    int at = firsts[cells[person]] - 1;
    if (at == person) {
      firsts[cells[person]] = nexts[person];
      return;
    }
    while (nexts[at] - 1 != person) {
      at = nexts[at] - 1;
    }
    nexts[at] = nexts[person];
  }

  @Override
  public void step() {
    for (int person : Turns.shuffle(order, cells.length, random)) {
      act(person);
    }
  }

  private void act(int person) {
    int way = random.nextInt(8);
    way += way / 4;
    int cell =
        (cells[person] / side + way / 3 + side - 1) % side * side
            + (cells[person] + way % 3 + side - 1) % side;
    int payee = -1;
    for (int at = firsts[cell] - 1, seen = 0; at >= 0; at = nexts[at] - 1) {
      payee = ++seen == 1 || random.nextInt(seen) == 0 ? at : payee;
    }
    leave(person);
    enter(person, cell);
    double credit = deposits * (1 - RESERVE) - lent;
    if (payee >= 0
        && (savings[person] > 0 || wallets[person] > 0 || credit > 0)
        && random.nextBoolean()) {
      int paid = random.nextBoolean() ? 2 : 5;
      wallets[person] -= paid;
      wallets[payee] += paid;
    }
    balance(person, credit);
  }

  private void balance(int person, double credit) {
    double saved = Math.max(0, savings[person] + wallets[person]);
    double left = wallets[person] + savings[person] - saved;
    double borrowed = left < 0 ? Math.min(-left, credit) : 0;
    double repaid = loans[person] + borrowed > 0 ? Math.min(loans[person] + borrowed, saved) : 0;
    deposits += saved - repaid - savings[person];
    lent += borrowed - repaid;
    wallets[person] = left + borrowed;
    savings[person] = saved - repaid;
    loans[person] += borrowed - repaid;
  }

  @Override
  public List<Agent> agents() {
    return Arrays.stream(savings).mapToObj(saved -> Agent.of((int) saved)).toList();
  }
}
