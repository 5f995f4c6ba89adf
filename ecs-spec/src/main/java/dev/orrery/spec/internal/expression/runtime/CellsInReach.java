package dev.orrery.spec.internal.expression.runtime;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the cells within a radius of a cell, row by row, without duplicates and without the cell
 * itself. It caches the offsets for recently used radii.
 */
public final class CellsInReach {
  private static final int RADII_KEPT = 16;

  /**
   * The x and y offsets of all cells within a radius. On a hexagonal grid they differ between even
   * and odd rows.
   */
  @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
  private record Steps(double radius, int reach, int[] across, int[] up) {}

  private final Lattice lattice;
  private final WorkBudget work;
  private final @Nullable Steps[] known = new Steps[2 * RADII_KEPT];
  private int[] cells = {};

  /** Creates an instance for use by the one thread that owns this budget. */
  public CellsInReach(Lattice lattice, WorkBudget work) {
    this.lattice = lattice;
    this.work = work;
  }

  /** Finds the cells around a cell and returns their count. Read them from {@link #cells()}. */
  public int find(int centre, double radius) {
    int x = centre % lattice.width;
    int y = centre / lattice.width;
    Steps steps = stepsWithin(radius, lattice.neighbours == 6 ? y & 1 : 0);
    int[] across = steps.across;
    int[] up = steps.up;
    work.visit(1L + across.length);
    if (cells.length < across.length) {
      cells = new int[across.length];
    }
    boolean inland =
        x >= steps.reach
            && y >= steps.reach
            && x + steps.reach < lattice.width
            && y + steps.reach < lattice.height;
    int count = 0;
    for (int i = 0; i < across.length; i++) {
      int cell =
          inland
              ? centre + up[i] * lattice.width + across[i]
              : lattice.cellBeside(x, y, across[i], up[i]);
      if (cell >= 0) {
        cells[count++] = cell;
      }
    }
    return count;
  }

  /** The numbers of the cells that were last found. */
  public int[] cells() {
    return cells;
  }

  private Steps stepsWithin(double radius, int parity) {
    int place = 2 * ((int) radius & (RADII_KEPT - 1)) + parity;
    Steps steps = known[place];
    if (steps == null || steps.radius != radius) {
      steps = list(radius, parity);
      known[place] = steps;
    }
    return steps;
  }

  private Steps list(double radius, int parity) {
    int reach = (int) Math.min(radius, Math.max(lattice.width, lattice.height));
    long area =
        (1L + back(reach, lattice.width) + ahead(reach, lattice.width))
            * (1L + back(reach, lattice.height) + ahead(reach, lattice.height));
    work.build(Math.max(0, area));
    work.unbuild(Math.max(0, area));
    IntStream.Builder across = IntStream.builder();
    IntStream.Builder up = IntStream.builder();
    for (int dy = -back(reach, lattice.height); dy <= ahead(reach, lattice.height); dy++) {
      for (int dx = -back(reach, lattice.width); dx <= ahead(reach, lattice.width); dx++) {
        if ((dx != 0 || dy != 0) && lattice.distance(0, parity, dx, parity + dy) <= radius) {
          across.add(dx);
          up.add(dy);
        }
      }
    }
    return new Steps(radius, reach, across.build().toArray(), up.build().toArray());
  }

  // In a space that wraps, these two limits keep a cell from being reached from both directions.

  private int back(int reach, int count) {
    return Math.min(reach, lattice.geometry.isWrapping() ? count / 2 : count - 1);
  }

  private int ahead(int reach, int count) {
    return Math.min(reach, lattice.geometry.isWrapping() ? (count - 1) / 2 : count - 1);
  }
}
