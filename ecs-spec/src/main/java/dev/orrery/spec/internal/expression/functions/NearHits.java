package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.Group;
import dev.orrery.ecs.internal.access.LocationSearch;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.runtime.SearchHits;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.typing.Context;

/**
 * The result of one {@code near} call in an expression. The same object is reused each time that
 * call is evaluated.
 */
public final class NearHits extends SearchHits {

  private final LocationSearch found;
  private final Lattice lattice;
  private double x;
  private double y;
  private double z;
  private double radius;
  private long except;

  public NearHits(Context context, Group group) {
    this(context, context.space.among(group).newLocationSearch());
  }

  private NearHits(Context context, LocationSearch found) {
    super(context.world(), context.work(), found, WorkBudget.SEARCH_COST);
    this.found = found;
    this.lattice = context.lattice;
  }

  /**
   * Sets the centre and radius of the next search, which excludes the entity at the location {@code
   * leftOut}, if any.
   */
  public Object around(double atX, double atY, double atZ, double reach, long leftOut) {
    x = atX;
    y = atY;
    z = atZ;
    radius = reach;
    except = leftOut;
    return reset();
  }

  @Override
  protected void search(boolean inOrder, boolean mayCut) {
    if (lattice.neighbours == 8) {
      found.within(x, y, z, radius, except, inOrder, mayCut);
      return;
    }
    // The index returns a square that contains every cell in reach, so filter it by the lattice's
    // own distance.
    found.within(x, y, z, radius, except, inOrder, false);
    found.retain(
        location ->
            lattice.distance(x, y, found.coordinate(location, 0), found.coordinate(location, 1))
                <= radius);
  }
}
