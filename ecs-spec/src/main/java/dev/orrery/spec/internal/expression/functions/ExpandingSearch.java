package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.Group;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists the members of a group within a growing radius of a point, and finally lists the whole
 * group. It serves nearest-neighbour searches: the nearest member that passes a test is in the
 * first list that has any member that passes.
 */
public final class ExpandingSearch {
  /** For a group of at most this size, scanning all members is as fast as a spatial search. */
  private static final int FEW = 32;

  private static final int WANTED_AT_FIRST = 8;
  private static final int MOST_BALLS = 16;

  private final Group group;
  private final NearHits near;
  private final GroupHits all;

  /** The area of the space's first two axes; 0 if the space is unbounded. */
  private final double area;

  private double x;
  private double y;
  private double z;
  private double radius;
  private int members;
  private int ballsLeft;

  ExpandingSearch(Context context, Group group) {
    List<Double> size = context.geometry().getSize();
    this.group = group;
    this.near = new NearHits(context, group);
    this.all = new GroupHits(context, group);
    this.area = size.isEmpty() ? 0 : size.get(0) * size.get(1);
  }

  public Object first(double atX, double atY, double atZ) {
    x = atX;
    y = atY;
    z = atZ;
    members = group.count();
    radius = area > 0 ? Math.sqrt(area * WANTED_AT_FIRST / Math.PI / members) : 1;
    ballsLeft = members > FEW ? MOST_BALLS : 0;
    return next();
  }

  /** Returns the next, wider list, or null once the whole group has been returned. */
  public @Nullable Object wider() {
    if (ballsLeft < 0) {
      return null;
    }
    ballsLeft = near.size() > members / 8 ? 0 : ballsLeft;
    radius *= near.isEmpty() ? 4 : 2;
    return next();
  }

  private Object next() {
    return ballsLeft-- > 0 ? near.around(x, y, z, radius, -1) : all.now();
  }
}
