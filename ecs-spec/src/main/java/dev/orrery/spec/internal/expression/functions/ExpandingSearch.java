package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.Group;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The members of a group in ever larger balls around a point, and at last all of them. The nearest
 * member that passes a test is in the first ball that holds any that does.
 */
public final class ExpandingSearch {
  /** Up to this many, going through all is as fast. */
  private static final int FEW = 32;

  private static final int WANTED_AT_FIRST = 8;
  private static final int MOST_BALLS = 16;

  private final Group group;
  private final NearHits near;
  private final GroupHits all;

  /** Of the space's first two axes; 0 if it is unbounded. */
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

  /** Null once it has given all. */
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
