package dev.orrery.benchmarks.models;

import java.util.List;
import sim.engine.SimState;
import sim.field.grid.Grid2D;
import sim.field.grid.IntGrid2D;
import sim.util.Bag;
import sim.util.IntBag;

/**
 * Schelling for MASON: a grid of kinds, a list of the empty cells, and a count that stops early.
 */
@SuppressWarnings("serial") // Nothing here is checkpointed.
final class MasonSchelling implements Run {
  static final int REACH = 2;
  static final int WANTED = 8;
  private static final int EMPTY = -1;

  private final SimState state;
  private final IntGrid2D town;
  private final int side;
  private final boolean loops;
  private final Bag households = new Bag();
  private final IntBag vacant = new IntBag();
  private final IntBag xs = new IntBag();
  private final IntBag ys = new IntBag();

  MasonSchelling(int count, int side, int seed, boolean loops) {
    this.side = side;
    this.loops = loops;
    state = new SimState(seed);
    state.start();
    town = new IntGrid2D(side, side, EMPTY);
    for (int cell = 0; cell < side * side; cell++) {
      vacant.add(cell);
    }
    Crowd crowd = new Crowd(state, 0, loops);
    for (int i = 0; i < count; i++) {
      Household household = new Household(crowd, i % 2);
      household.moveTo(vacant.remove(state.random.nextInt(vacant.numObjs)));
      households.add(household);
      crowd.add(household);
    }
  }

  private final class Household extends Crowd.Member {
    final int kind;
    int x;
    int y;

    Household(Crowd crowd, int kind) {
      super(crowd);
      this.kind = kind;
    }

    void moveTo(int cell) {
      x = cell / side;
      y = cell % side;
      town.field[x][y] = kind;
    }

    @Override
    void act() {
      if (!(loops ? isContentByLoops() : isContent())) {
        int index = state.random.nextInt(vacant.numObjs);
        int cell = vacant.objs[index];
        vacant.objs[index] = x * side + y;
        town.field[x][y] = EMPTY;
        moveTo(cell);
      }
    }

    // Both counts take in the household itself, which is cheaper than leaving it out.
    private boolean isContent() {
      town.getMooreLocations(x, y, REACH, Grid2D.BOUNDED, true, xs, ys);
      int like = 0;
      for (int i = 0; i < xs.numObjs && like <= WANTED; i++) {
        like += town.field[xs.objs[i]][ys.objs[i]] == kind ? 1 : 0;
      }
      return like > WANTED;
    }

    private boolean isContentByLoops() {
      int like = 0;
      int lastX = Math.min(side - 1, x + REACH);
      int lastY = Math.min(side - 1, y + REACH);
      for (int i = Math.max(0, x - REACH); i <= lastX && like <= WANTED; i++) {
        int[] street = town.field[i];
        for (int j = Math.max(0, y - REACH); j <= lastY; j++) {
          like += street[j] == kind ? 1 : 0;
        }
      }
      return like > WANTED;
    }

    @Override
    Agent describe() {
      return new Agent(kind, x, y, 0, 0);
    }
  }

  @Override
  public void step() {
    state.schedule.step(state);
  }

  @Override
  public List<Agent> agents() {
    return Crowd.describe(households).toList();
  }
}
