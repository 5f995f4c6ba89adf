package dev.orrery.benchmarks.models;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import sim.engine.SimState;
import sim.field.grid.DenseGrid2D;
import sim.field.grid.IntGrid2D;
import sim.util.Bag;

/**
 * Wolf-sheep for MASON. Grass is the step in which it is ready, so growing costs nothing, and the
 * animals are in dense grids, which need no hashing.
 */
@SuppressWarnings("serial") // Nothing here is checkpointed.
final class MasonWolfSheep implements Run {
  private static final int REGROW = 10;
  private static final int[] STEP_X = {-1, 0, 1, -1, 1, -1, 0, 1};
  private static final int[] STEP_Y = {-1, -1, -1, 0, 0, 1, 1, 1};

  private final SimState state;
  private final int side;
  private final IntGrid2D grass;
  private final Species sheep;
  private final Species wolves;
  private int tick;

  private record Species(int kind, double meal, double birth, DenseGrid2D grid, Crowd crowd) {}

  MasonWolfSheep(int animals, int side, int seed, boolean loops) {
    this.side = side;
    state = new SimState(seed);
    state.start();
    grass = new IntGrid2D(side, side);
    for (int[] column : grass.field) {
      for (int y = 0; y < side; y++) {
        column[y] = state.random.nextBoolean() ? 0 : 1 + state.random.nextInt(REGROW);
      }
    }
    sheep = new Species(0, 5, 0.4, grid(), new Crowd(state, 0, loops));
    wolves = new Species(1, 13, 0.2, grid(), new Crowd(state, 1, loops));
    for (int i = 0; i < animals; i++) {
      Species species = i < animals * 2 / 3 ? sheep : wolves;
      int energy = 1 + state.random.nextInt((int) (2 * species.meal));
      add(new Animal(species, state.random.nextInt(side), state.random.nextInt(side), energy));
    }
  }

  private DenseGrid2D grid() {
    DenseGrid2D grid = new DenseGrid2D(side, side);
    grid.removeEmptyBags = false;
    grid.replaceLargeBags = false;
    return grid;
  }

  private static void add(Animal animal) {
    animal.species.grid.addObjectToLocation(animal, animal.x, animal.y);
    animal.species.crowd.add(animal);
  }

  private final class Animal extends Crowd.Member {
    final Species species;
    int x;
    int y;
    double energy;

    Animal(Species species, int x, int y, double energy) {
      super(species.crowd);
      this.species = species;
      this.x = x;
      this.y = y;
      this.energy = energy;
    }

    @Override
    void act() {
      wander();
      energy += (species.kind == 0 ? graze() : hunt()) ? species.meal - 1 : -1;
      if (energy < 1) {
        die();
      } else if (state.random.nextBoolean(species.birth)) {
        energy /= 2;
        add(new Animal(species, x, y, energy));
      }
    }

    private void wander() {
      int toX;
      int toY;
      do {
        int direction = state.random.nextInt(STEP_X.length);
        toX = x + STEP_X[direction];
        toY = y + STEP_Y[direction];
      } while (toX < 0 || toY < 0 || toX >= side || toY >= side);
      species.grid.moveObject(this, x, y, toX, toY);
      x = toX;
      y = toY;
    }

    private boolean graze() {
      if (grass.field[x][y] > tick) {
        return false;
      }
      grass.field[x][y] = tick + REGROW;
      return true;
    }

    private boolean hunt() {
      Bag here = sheep.grid.field[x][y];
      if (here == null || here.numObjs == 0) {
        return false;
      }
      ((Animal) here.objs[state.random.nextInt(here.numObjs)]).die();
      return true;
    }

    private void die() {
      dead = true;
      species.grid.removeObjectAtLocation(this, x, y);
    }

    @Override
    Agent describe() {
      return new Agent(species.kind, x, y, 0, 0);
    }
  }

  @Override
  public void step() {
    tick++;
    state.schedule.step(state);
  }

  @Override
  public List<Agent> agents() {
    return Stream.of(sheep, wolves)
        .flatMap(species -> Stream.of(species.grid.field))
        .flatMap(Stream::of)
        .filter(Objects::nonNull)
        .flatMap(Crowd::describe)
        .toList();
  }
}
