package dev.orrery.ecs;

import static dev.orrery.ecs.internal.values.Vectors.AXES;
import static dev.orrery.ecs.internal.values.Vectors.LEAST_SQUARABLE;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.values.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a space: unbounded, bounded or wrapping, and perhaps a grid. It is immutable.
 *
 * <p>A size of two numbers leaves z unbounded, and a {@link Vec2} has a z of 0. Only {@code
 * confine} keeps a position inside; all else works on positions outside too. The methods that take
 * plain numbers allocate nothing, and number the axes 0 for x, 1 for y and 2 for z.
 */
public final class Geometry {

  private static final double ENDLESS = Double.POSITIVE_INFINITY;
  private static final Geometry UNBOUNDED = new Geometry(new double[0], false, false);

  private final double[] size;
  private final boolean wrapping;
  private final boolean grid;

  /** For each axis, the length after which it comes round; infinite if it does not. */
  private final double[] periods = {ENDLESS, ENDLESS, ENDLESS};

  private Geometry(double[] size, boolean wrapping, boolean grid) {
    this.size = size;
    this.wrapping = wrapping;
    this.grid = grid;
    if (wrapping) {
      System.arraycopy(size, 0, periods, 0, size.length);
    }
  }

  /** A space without edges. */
  public static Geometry unbounded() {
    return UNBOUNDED;
  }

  /** A space from 0 to these lengths. */
  public static Geometry bounded(double width, double height) {
    return ofSize(width, height);
  }

  /** A space from 0 to these lengths. */
  public static Geometry bounded(double width, double height, double depth) {
    return ofSize(width, height, depth);
  }

  private static Geometry ofSize(double... size) {
    if (!Arrays.stream(size).allMatch(length -> length > 0 && Double.isFinite(length))) {
      throw WorldException.invalid(
          "Cannot give a space the size %s: use finite numbers above 0."
              .formatted(Arrays.toString(size)));
    }
    return new Geometry(size, false, false);
  }

  /**
   * This bounded space with its opposite edges joined.
   *
   * @throws WorldException if it is unbounded
   */
  public Geometry wrapping() {
    checkBounded("wrap");
    return new Geometry(size, true, grid);
  }

  /**
   * This bounded space as whole cells from 0 to size - 1, where distance is the largest difference
   * along an axis.
   *
   * @throws WorldException if it is unbounded, or its size is not whole
   */
  public Geometry grid() {
    checkBounded("make a grid of");
    if (!Arrays.stream(size).allMatch(length -> length == Math.rint(length))) {
      throw WorldException.invalid(
          "Cannot make a grid of the size %s: use whole numbers.".formatted(getSize()));
    }
    return new Geometry(size, wrapping, true);
  }

  private void checkBounded(String operation) {
    if (size.length == 0) {
      throw WorldException.invalid("Cannot " + operation + " an unbounded space. Give it a size.");
    }
  }

  /** The two or three lengths; none if it is unbounded. */
  public List<Double> getSize() {
    return Arrays.stream(size).boxed().toList();
  }

  /** Whether opposite edges are joined. */
  public boolean isWrapping() {
    return wrapping;
  }

  /** Whether it is made of whole cells. */
  public boolean isGrid() {
    return grid;
  }

  /** The shortest way from one point to another, across an edge if the space wraps. */
  public Vec2 offset(Vec2 from, Vec2 to) {
    return new Vec2(offset(0, from.x(), to.x()), offset(1, from.y(), to.y()));
  }

  /** The shortest way from one point to another, across an edge if the space wraps. */
  public Vec3 offset(Vec3 from, Vec3 to) {
    return new Vec3(
        offset(0, from.x(), to.x()), offset(1, from.y(), to.y()), offset(2, from.z(), to.z()));
  }

  /** One axis of the shortest way from one point to another. */
  public double offset(int axis, double from, double to) {
    double period = periods[axis];
    return period == ENDLESS ? to - from : wrappedOffset(period, from, to);
  }

  /**
   * The shortest way along an axis that wraps.
   *
   * @hidden
   */
  @Internal
  public static double wrappedOffset(double period, double from, double to) {
    // The test is made here too, where the JIT compiler can see that it hardly ever fails.
    boolean inside = to >= 0 && to < period && from >= 0 && from < period;
    double direct = inside ? to - from : wrap(to, period) - wrap(from, period);
    // Whether the way crosses an edge is hard to predict, so it is no branch. Adding 0 turns -0 to
    // 0.
    return direct - period * (Math.rint(direct / period) + 0.0);
  }

  /** The length of the offset; on a grid, its largest part along an axis. */
  public double distance(Vec2 a, Vec2 b) {
    return distance(a.x(), a.y(), 0, b.x(), b.y(), 0);
  }

  /** The length of the offset; on a grid, its largest part along an axis. */
  public double distance(Vec3 a, Vec3 b) {
    return distance(a.x(), a.y(), a.z(), b.x(), b.y(), b.z());
  }

  /** The length of the offset; on a grid, its largest part along an axis. */
  public double distance(double ax, double ay, double az, double bx, double by, double bz) {
    return measure(offset(0, ax, bx), offset(1, ay, by), offset(2, az, bz));
  }

  /** The point one step along the shortest way, not confined; exactly {@code to} if in reach. */
  public Vec2 toward(Vec2 from, Vec2 to, double step) {
    Vec3 next = toward(new Vec3(from.x(), from.y(), 0), new Vec3(to.x(), to.y(), 0), step);
    return new Vec2(next.x(), next.y());
  }

  /** The point one step along the shortest way, not confined; exactly {@code to} if in reach. */
  public Vec3 toward(Vec3 from, Vec3 to, double step) {
    double way = straightDistance(from.x(), from.y(), from.z(), to.x(), to.y(), to.z());
    return new Vec3(
        toward(0, from.x(), to.x(), step, way),
        toward(1, from.y(), to.y(), step, way),
        toward(2, from.z(), to.z(), step, way));
  }

  /**
   * One axis of the point one step along the shortest way.
   *
   * @param way the {@link #straightDistance} between the two points
   * @hidden
   */
  @Internal
  public double toward(int axis, double from, double to, double step, double way) {
    return way <= step || way == 0 ? to : from + offset(axis, from, to) / way * step;
  }

  /**
   * The length of the offset, on a grid too.
   *
   * @hidden
   */
  @Internal
  public double straightDistance(double ax, double ay, double az, double bx, double by, double bz) {
    return Vectors.length(offset(0, ax, bx), offset(1, ay, by), offset(2, az, bz));
  }

  /** The point brought inside; see {@link #confine(int, double)}. */
  public Vec2 confine(Vec2 point) {
    return new Vec2(confine(0, point.x()), confine(1, point.y()));
  }

  /** The point brought inside; see {@link #confine(int, double)}. */
  public Vec3 confine(Vec3 point) {
    return new Vec3(confine(0, point.x()), confine(1, point.y()), confine(2, point.z()));
  }

  /**
   * One coordinate brought inside: wrapped to below the size, or clamped to at most the size. On a
   * grid it is rounded down to a cell. NaN stays NaN, and an infinity wraps to NaN.
   */
  public double confine(int axis, double value) {
    if (Objects.checkIndex(axis, AXES) >= size.length) {
      return value;
    }
    double place = grid ? Math.floor(value) : value;
    return wrapping
        ? wrap(place, size[axis])
        : Math.max(0, Math.min(place, grid ? size[axis] - 1 : size[axis]));
  }

  /**
   * The length after which an axis comes round; infinite if it does not.
   *
   * @hidden
   */
  @Internal
  public double period(int axis) {
    return periods[axis];
  }

  /**
   * The same place in the first lap of an axis that wraps.
   *
   * @hidden
   */
  @Internal
  public double canonical(int axis, double value) {
    return periods[axis] == ENDLESS ? value : wrap(value, periods[axis]);
  }

  /**
   * The distance that an offset stands for, for comparing with a bound: where it is plainly greater
   * or less, the result may be infinite or 0 instead, which saves a square root.
   *
   * @hidden
   */
  @Internal
  public double measure(double x, double y, double z, double bound) {
    if (!grid && bound > LEAST_SQUARABLE) {
      double square = x * x + y * y + z * z;
      if (square > bound * bound * (1 + 0x1p-40)) {
        return ENDLESS;
      } else if (square < bound * bound * (1 - 0x1p-40)) {
        return 0;
      }
    }
    return measure(x, y, z);
  }

  /**
   * The distance that an offset stands for.
   *
   * @hidden
   */
  @Internal
  public double measure(double x, double y, double z) {
    return grid
        ? Math.max(Math.abs(x), Math.max(Math.abs(y), Math.abs(z)))
        : Vectors.length(x, y, z);
  }

  private static double wrap(double value, double period) {
    if (value >= 0 && value < period) {
      return value;
    }
    double rest = value % period;
    double wrapped = rest < 0 ? rest + period : Math.abs(rest);
    // A tiny negative rest rounds up to the period itself.
    return wrapped == period ? 0 : wrapped;
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Geometry other
        && Arrays.equals(size, other.size)
        && wrapping == other.wrapping
        && grid == other.grid;
  }

  @Override
  public int hashCode() {
    return Objects.hash(Arrays.hashCode(size), wrapping, grid);
  }

  @Override
  public String toString() {
    return size.length == 0
        ? "unbounded"
        : (wrapping ? "wrapping " : "bounded ") + (grid ? "grid " : "") + getSize();
  }
}
