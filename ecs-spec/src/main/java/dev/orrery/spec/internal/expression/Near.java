package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Group;
import dev.orrery.ecs.internal.access.LocationSearch;

/** The entities that one {@code near} in an expression finds. */
final class Near extends Found {
  /** A search takes about as long as visiting this many elements. */
  static final int COST = 16;

  private final LocationSearch found;
  private final Lattice lattice;
  private double x;
  private double y;
  private double z;
  private double radius;
  private long except;

  Near(Context context, Group group) {
    this(context, context.space.among(group).newLocationSearch());
  }

  private Near(Context context, LocationSearch found) {
    super(context, found, COST);
    this.found = found;
    this.lattice = context.lattice;
  }

  /** Leaves out the entity at the location {@code leftOut}, if there is one. */
  Object around(double atX, double atY, double atZ, double reach, long leftOut) {
    x = atX;
    y = atY;
    z = atZ;
    radius = reach;
    except = leftOut;
    return reset();
  }

  @Override
  void search(boolean inOrder, boolean mayCut) {
    if (lattice.neighbours == 8) {
      found.within(x, y, z, radius, except, inOrder, mayCut);
      return;
    }
    // The index finds a square, in which all cells in reach lie.
    found.within(x, y, z, radius, except, inOrder, false);
    found.retain(
        location ->
            lattice.distance(x, y, found.coordinate(location, 0), found.coordinate(location, 1))
                <= radius);
  }
}
