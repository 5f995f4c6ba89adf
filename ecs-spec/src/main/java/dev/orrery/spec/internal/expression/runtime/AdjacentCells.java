package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.ecs.Vec2;
import java.util.AbstractList;
import java.util.RandomAccess;

/** The eight neighbours of a cell that is not at an edge of a 2D grid, listed row by row. */
public final class AdjacentCells extends AbstractList<Vec2> implements RandomAccess {
  public static final int SIZE = 8;

  private static final double[] STEP_X = {-1, 0, 1, -1, 1, -1, 0, 1};
  private static final double[] STEP_Y = {-1, -1, -1, 0, 0, 1, 1, 1};

  private final double x;
  private final double y;

  public AdjacentCells(double x, double y) {
    this.x = x;
    this.y = y;
  }

  @Override
  public Vec2 get(int index) {
    return new Vec2(x(x, index), y(y, index));
  }

  public static double x(double of, int index) {
    return Math.floor(of) + STEP_X[index];
  }

  public static double y(double of, int index) {
    return Math.floor(of) + STEP_Y[index];
  }

  @Override
  public int size() {
    return SIZE;
  }
}
