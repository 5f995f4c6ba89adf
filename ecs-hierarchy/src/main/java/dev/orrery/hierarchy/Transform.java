package dev.orrery.hierarchy;

import dev.orrery.ecs.Vec3;

/**
 * The component {@code transform}: an entity's place relative to its parent. A point is scaled,
 * then turned about the fixed X, Y and Z axes in that order, then moved.
 *
 * @param position the move
 * @param rotation right-handed turns in degrees
 * @param scale a factor for each axis
 */
public record Transform(Vec3 position, Vec3 rotation, Vec3 scale) {
  /** No move, no turn and a scale of 1. */
  public static final Transform IDENTITY =
      new Transform(new Vec3(0, 0, 0), new Vec3(0, 0, 0), new Vec3(1, 1, 1));

  /** A move alone. */
  public static Transform at(double x, double y, double z) {
    return IDENTITY.withPosition(x, y, z);
  }

  /** This with another position. */
  public Transform withPosition(double x, double y, double z) {
    return new Transform(new Vec3(x, y, z), rotation, scale);
  }

  /** This with other turns, in degrees. */
  public Transform withRotation(double x, double y, double z) {
    return new Transform(position, new Vec3(x, y, z), scale);
  }

  /** This with another scale. */
  public Transform withScale(double x, double y, double z) {
    return new Transform(position, rotation, new Vec3(x, y, z));
  }
}
