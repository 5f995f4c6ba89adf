package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.internal.access.LayerAccess;
import dev.orrery.spec.internal.expression.runtime.CellsInReach;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.typing.Context;

/**
 * Carries out a {@code diffuse}, which spreads a layer's values to neighbouring cells. Each cell
 * gives every neighbour an equal part. A cell at an edge keeps the parts for its missing
 * neighbours, so the total is conserved.
 */
public final class DiffuseAction {
  private final Lattice lattice;
  private final WorkBudget work;
  private final LayerAccess layer;
  private final RunLog log;
  private final String name;
  private final CellsInReach surroundings;

  DiffuseAction(Context context, String name, RunLog log) {
    this.lattice = context.lattice;
    this.work = context.work();
    this.layer = context.world().access().layer(name);
    this.log = log;
    this.name = name;
    this.surroundings = new CellsInReach(lattice, work);
  }

  /** Makes every cell give this fraction of its value to its neighbours. */
  public void apply(double share) {
    if (!(share >= 0 && share <= 1)) {
      log.skip("The share for diffusing " + name + " was not from 0 to 1.");
      return;
    }
    work.visit(lattice.size());
    double[] now = (double[]) layer.array();
    double[] next = (double[]) layer.spare();
    double part = share / lattice.neighbours;
    int width = lattice.width;
    for (int y = 0; y < lattice.height; y++) {
      int first = y * width;
      int last = first + width - 1;
      boolean inland = y > 0 && y < lattice.height - 1 && width > 2;
      for (int cell = first; cell <= last; cell += inland ? width - 1 : 1) {
        next[cell] = atEdge(now, cell, part);
      }
      if (inland) {
        alongRow(now, next, first + 1, last, y, part);
      }
    }
    layer.replace(next);
  }

  private double atEdge(double[] now, int cell, double part) {
    int count = surroundings.find(cell, lattice.touchingRadius());
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += now[surroundings.cells()[i]];
    }
    return now[cell] + part * (sum - count * now[cell]);
  }

  private void alongRow(double[] now, double[] next, int from, int to, int y, double part) {
    int width = lattice.width;
    int neighbours = lattice.neighbours;
    int slant = y % 2 == 0 ? -1 : 1;
    for (int i = from; i < to; i++) {
      double sum = now[i - width] + now[i - 1] + now[i + 1] + now[i + width];
      if (neighbours > 4) {
        sum += now[i - width + slant] + now[i + width + slant];
      }
      if (neighbours > 6) {
        sum += now[i - width - slant] + now[i + width - slant];
      }
      next[i] = now[i] + part * (sum - neighbours * now[i]);
    }
  }
}
