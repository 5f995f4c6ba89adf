package dev.orrery.ecs;

import dev.orrery.ecs.internal.values.Vectors;

/** A value of the type {@code vec3}. In Kotlin, its arithmetic can be written with operators. */
public record Vec3(double x, double y, double z) {
  /** The sum. */
  public Vec3 plus(Vec3 other) {
    return new Vec3(x + other.x, y + other.y, z + other.z);
  }

  /** The difference. */
  public Vec3 minus(Vec3 other) {
    return new Vec3(x - other.x, y - other.y, z - other.z);
  }

  /** The vector scaled. */
  public Vec3 times(double factor) {
    return new Vec3(x * factor, y * factor, z * factor);
  }

  /** The vector scaled down. */
  public Vec3 div(double divisor) {
    return new Vec3(x / divisor, y / divisor, z / divisor);
  }

  /** The dot product. */
  public double dot(Vec3 other) {
    return x * other.x + y * other.y + z * other.z;
  }

  /** The cross product. */
  public Vec3 cross(Vec3 other) {
    return new Vec3(
        y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
  }

  /** The length. */
  public double length() {
    return Vectors.length(x, y, z);
  }

  /** The length of the straight line to another point. */
  public double distanceTo(Vec3 other) {
    return minus(other).length();
  }

  /** The vector of length 1 in this direction. The zero vector stays as it is. */
  public Vec3 normalized() {
    double length = length();
    return div(length == 0 ? 1 : length);
  }
}
