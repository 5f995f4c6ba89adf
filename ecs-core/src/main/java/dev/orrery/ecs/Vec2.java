package dev.orrery.ecs;

import dev.orrery.ecs.internal.values.Vectors;

/** A value of the type {@code vec2}. In Kotlin, its arithmetic can be written with operators. */
public record Vec2(double x, double y) {
  /** The sum. */
  public Vec2 plus(Vec2 other) {
    return new Vec2(x + other.x, y + other.y);
  }

  /** The difference. */
  public Vec2 minus(Vec2 other) {
    return new Vec2(x - other.x, y - other.y);
  }

  /** The vector scaled. */
  public Vec2 times(double factor) {
    return new Vec2(x * factor, y * factor);
  }

  /** The vector scaled down. */
  public Vec2 div(double divisor) {
    return new Vec2(x / divisor, y / divisor);
  }

  /** The dot product. */
  public double dot(Vec2 other) {
    return x * other.x + y * other.y;
  }

  /** The length. */
  public double length() {
    return Vectors.length(x, y, 0);
  }

  /** The length of the straight line to another point. */
  public double distanceTo(Vec2 other) {
    return minus(other).length();
  }

  /** The vector of length 1 in this direction. The zero vector stays as it is. */
  public Vec2 normalized() {
    double length = length();
    return div(length == 0 ? 1 : length);
  }
}
