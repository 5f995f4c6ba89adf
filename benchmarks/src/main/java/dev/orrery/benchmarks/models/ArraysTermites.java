package dev.orrery.benchmarks.models;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Termites on plain arrays. */
final class ArraysTermites implements Run {
  private static final double DENSITY = 0.2;
  private static final int LEAP = 20;

  private enum State {
    SEARCH,
    CARRY,
    DROP,
    FLEE
  }

  private final SplittableRandom random;
  private final int side;
  private final boolean[] chips;
  private final double[] x;
  private final double[] y;
  private final double[] angles;
  private final State[] states;
  private final int[] order;

  ArraysTermites(int count, int side, int seed) {
    this.random = new SplittableRandom(seed);
    this.side = side;
    x = random.doubles(count, 0, side).toArray();
    y = random.doubles(count, 0, side).toArray();
    angles = random.doubles(count, 0, 2 * Math.PI).toArray();
    states = new State[count];
    order = new int[count];
    chips = new boolean[side * side];
    Arrays.fill(states, State.SEARCH);
    for (int cell = 0; cell < chips.length; cell++) {
      chips[cell] = random.nextDouble() < DENSITY;
    }
  }

  @Override
  public void step() {
    for (int termite : Turns.shuffle(order, x.length, random)) {
      work(termite);
    }
  }

  private void work(int termite) {
    int cell = ((int) y[termite]) * side + (int) x[termite];
    State state = states[termite];
    State next =
        switch (state) {
          case SEARCH -> chips[cell] ? State.CARRY : state;
          case CARRY -> chips[cell] ? State.DROP : state;
          case DROP -> chips[cell] ? state : State.FLEE;
          case FLEE -> chips[cell] ? state : State.SEARCH;
        };
    boolean takes = state == State.SEARCH && next == State.CARRY;
    chips[cell] ^= takes || (state == State.DROP && next == State.FLEE);
    double angle =
        next == State.DROP || next == State.FLEE
            ? random.nextDouble(2 * Math.PI)
            : angles[termite] + wiggle();
    int length = takes || next == State.FLEE ? LEAP : 1;
    x[termite] = wrap(x[termite] + Math.cos(angle) * length);
    y[termite] = wrap(y[termite] + Math.sin(angle) * length);
    angles[termite] = angle;
    states[termite] = next;
  }

  private double wiggle() {
    int left = random.nextInt(50);
    return Math.toRadians(left - random.nextInt(50));
  }

  private double wrap(double at) {
    return at < 0 ? Math.min(at + side, Math.nextDown((double) side)) : at >= side ? at - side : at;
  }

  @Override
  public List<Agent> agents() {
    return IntStream.range(0, chips.length)
        .filter(cell -> chips[cell])
        .mapToObj(cell -> Agent.at(0, cell % side, cell / side))
        .toList();
  }
}
