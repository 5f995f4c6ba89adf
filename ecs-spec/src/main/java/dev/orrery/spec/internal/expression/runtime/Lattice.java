package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.WorldException;
import java.util.List;

/**
 * The cells of a 2D space, and which of them are neighbours. In a continuous space the cells are
 * the unit squares. A cell's number is {@code y * width + x}. Compiled code calls these methods by
 * name.
 */
public final class Lattice {
  /**
   * The number of cells along each axis; 0 unless the space is bounded, 2D and small enough to
   * number its cells with an int.
   */
  public final int width;

  public final int height;

  /** How many cells touch one: 8, 4, or 6 for hexagons whose odd rows are shifted to the right. */
  public final int neighbours;

  public final Geometry geometry;

  /** Whether the space wraps at a fractional size, and so in the middle of its last cells. */
  private final boolean isWrappingOddly;

  /** Creates the lattice for a space with this geometry. */
  public Lattice(Geometry geometry, int neighbours) {
    List<Double> size = geometry.getSize();
    boolean numbered =
        size.size() == 2 && Math.ceil(size.get(0)) * Math.ceil(size.get(1)) <= Integer.MAX_VALUE;
    this.geometry = geometry;
    this.neighbours = neighbours;
    this.width = numbered ? (int) Math.ceil(size.get(0)) : 0;
    this.height = numbered ? (int) Math.ceil(size.get(1)) : 0;
    this.isWrappingOddly =
        numbered && geometry.isWrapping() && (width != size.get(0) || height != size.get(1));
  }

  /**
   * Throws if the space has no cells. The message names {@code what} as the feature that needs
   * them.
   */
  public void checkHasCells(String what) {
    if (width == 0) {
      throw WorldException.invalid(
          what
              + " needs a flat, bounded space of under 2^31 cells. Give the world space: {size: [w, h]}.");
    }
  }

  /** Returns the radius that reaches exactly the cells that touch a cell. */
  public double touchingRadius() {
    return geometry.isGrid() ? 1 : 1.5;
  }

  /** The number of cells. */
  public int size() {
    return width * height;
  }

  /** The number of the cell in which a point lies; -1 if it lies outside. */
  public int cellAt(double x, double y) {
    if (x >= 0 && y >= 0 && x < width && y < height && !isWrappingOddly) {
      return ((int) y) * width + (int) x;
    }
    int column = along(0, x, width);
    int row = along(1, y, height);
    return column < 0 || row < 0 ? -1 : row * width + column;
  }

  /**
   * Returns the cell index on one axis, or -1 if outside. The far edge of a continuous space
   * belongs to its last cell.
   */
  private int along(int axis, double at, int count) {
    double inside = geometry.isWrapping() ? geometry.confine(axis, at) : at;
    return inside >= 0 && (inside < count || (inside == count && !geometry.isGrid()))
        ? Math.min(count - 1, (int) inside)
        : -1;
  }

  // These take the width as an argument so that compiled code can pass a constant, by which the JIT
  // compiler divides
  // much faster.

  public static double x(int cell, int across) {
    return cell % across;
  }

  public static double y(int cell, int across) {
    int row = cell / across;
    return row;
  }

  public static boolean isInland(int cell, int across, int rows) {
    return cell >= across && cell < across * (rows - 1) && (cell + 1) % across > 1;
  }

  public Vec2 point(int cell) {
    return new Vec2(x(cell, width), y(cell, width));
  }

  /**
   * Returns the number of steps between two points on a grid, or the Euclidean distance in a
   * continuous space.
   */
  public double distance(double ax, double ay, double bx, double by) {
    if (neighbours == 8) {
      return geometry.distance(ax, ay, 0, bx, by, 0);
    }
    if (neighbours == 4) {
      return Math.abs(geometry.offset(0, ax, bx)) + Math.abs(geometry.offset(1, ay, by));
    }
    double row = Math.floor(ay);
    double across = geometry.offset(0, Math.floor(ax), Math.floor(bx));
    return hexSteps(row, across, geometry.offset(1, row, Math.floor(by)));
  }

  /**
   * Returns the distance on a hexagonal grid. For rows that are half of a wrapping space apart,
   * both directions give the same result.
   */
  private double hexSteps(double row, double across, double up) {
    double shift = (Maths.modulo(row + up, 2.0) - Maths.modulo(row, 2.0)) / 2;
    double sideways = Math.abs(across + shift);
    return Math.abs(up)
        + Math.max(
            0,
            (geometry.isWrapping() ? Math.min(sideways, width - sideways) : sideways)
                - Math.abs(up) / 2);
  }

  /**
   * Returns the number of the cell at this offset from the cell at x, y; -1 if that is outside the
   * space.
   */
  int cellBeside(int x, int y, int across, int up) {
    int column = geometry.isWrapping() ? Math.floorMod(x + across, width) : x + across;
    int row = geometry.isWrapping() ? Math.floorMod(y + up, height) : y + up;
    return column < 0 || column >= width || row < 0 || row >= height ? -1 : row * width + column;
  }
}
