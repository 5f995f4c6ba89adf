package dev.orrery.benchmarks.models;

import java.util.Arrays;
import java.util.List;
import sim.engine.SimState;
import sim.engine.Steppable;
import sim.field.continuous.Continuous2D;
import sim.util.Bag;
import sim.util.Double2D;

/** Flocking for MASON: all birds steer by what they see, and then all move. */
@SuppressWarnings("serial") // Nothing here is checkpointed.
final class MasonFlocking implements Run {
  static final double SIGHT = 15;
  static final double GAP = 1;
  static final double COHERE = 0.03;
  static final double SEPARATE = 0.015;
  static final double ALIGN = 0.05;

  private final SimState state;
  private final Continuous2D sky;
  private final Bird[] birds;
  private final Bag seen = new Bag();

  MasonFlocking(int count, int side, int seed, boolean loops) {
    state = new SimState(seed);
    state.start();
    // Buckets must divide the side, or a search across the edge misses birds.
    sky = new Continuous2D(side / Math.floor(side / SIGHT), side, side);
    birds = new Bird[count];
    Arrays.setAll(birds, i -> new Bird());
    if (loops) {
      state.schedule.scheduleRepeating(this::steerAll, 0, 1);
    } else {
      Arrays.stream(birds).forEach(bird -> state.schedule.scheduleRepeating(bird, 0, 1));
    }
    state.schedule.scheduleRepeating(same -> moveAll(), 1, 1);
  }

  private void steerAll(SimState same) {
    for (Bird bird : birds) {
      bird.step(same);
    }
  }

  private void moveAll() {
    for (Bird bird : birds) {
      bird.move();
    }
  }

  private final class Bird implements Steppable {
    double x = state.random.nextDouble() * sky.width;
    double y = state.random.nextDouble() * sky.height;
    double dx;
    double dy;
    double nextDx;
    double nextDy;

    Bird() {
      head(state.random.nextDouble() * 2 - 1, state.random.nextDouble() * 2 - 1);
      dx = nextDx;
      dy = nextDy;
      sky.setObjectLocation(this, new Double2D(x, y));
    }

    private void head(double towardX, double towardY) {
      double length = Math.sqrt(towardX * towardX + towardY * towardY);
      nextDx = towardX / length;
      nextDy = towardY / length;
    }

    /**
     * The exact search would look each bird's place up in a hash table, so this sifts by itself.
     */
    @Override
    public void step(SimState same) {
      sky.getNeighborsWithinDistance(new Double2D(x, y), SIGHT, true, false, seen);
      double pullX = 0;
      double pullY = 0;
      int mates = 0;
      for (int i = 0; i < seen.numObjs; i++) {
        Bird other = (Bird) seen.objs[i];
        double awayX = sky.tdx(other.x, x);
        double awayY = sky.tdy(other.y, y);
        double squared = awayX * awayX + awayY * awayY;
        if (squared <= SIGHT * SIGHT && other != this) {
          double weight = squared < GAP * GAP ? COHERE - SEPARATE : COHERE;
          pullX += awayX * weight + other.dx * ALIGN;
          pullY += awayY * weight + other.dy * ALIGN;
          mates++;
        }
      }
      head(dx + pullX / Math.max(mates, 1), dy + pullY / Math.max(mates, 1));
    }

    void move() {
      dx = nextDx;
      dy = nextDy;
      x = sky.stx(x + dx);
      y = sky.sty(y + dy);
      sky.setObjectLocation(this, new Double2D(x, y));
    }
  }

  @Override
  public void step() {
    state.schedule.step(state);
  }

  @Override
  public List<Agent> agents() {
    return Arrays.stream(birds).map(b -> new Agent(0, b.x, b.y, b.dx, b.dy)).toList();
  }
}
