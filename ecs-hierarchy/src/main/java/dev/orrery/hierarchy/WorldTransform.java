package dev.orrery.hierarchy;

import dev.orrery.ecs.Vec3;

/**
 * The read-only component {@code worldTransform}: the columns of an entity's local-to-world matrix,
 * as of the last flush. It comes and goes with {@link Transform}.
 *
 * @param position where the local origin lies
 * @param right the local X axis, scale included
 * @param up the local Y axis, scale included
 * @param forward the local Z axis, scale included
 */
public record WorldTransform(Vec3 position, Vec3 right, Vec3 up, Vec3 forward) {
  /** Where a local point lies in the world. */
  public Vec3 toWorld(Vec3 point) {
    Vec3 offset = directionToWorld(point);
    return new Vec3(
        position.x() + offset.x(), position.y() + offset.y(), position.z() + offset.z());
  }

  /** A local direction in the world: scaled and turned, but not moved. */
  public Vec3 directionToWorld(Vec3 direction) {
    double x = direction.x();
    double y = direction.y();
    double z = direction.z();
    return vector(
        right.x() * x + up.x() * y + forward.x() * z,
        right.y() * x + up.y() * y + forward.y() * z,
        right.z() * x + up.z() * y + forward.z() * z);
  }

  /** The matrix T·Rz·Ry·Rx·S. */
  static WorldTransform of(Transform local) {
    Turn x = Turn.ofDegrees(local.rotation().x());
    Turn y = Turn.ofDegrees(local.rotation().y());
    Turn z = Turn.ofDegrees(local.rotation().z());
    Vec3 scale = local.scale();
    return new WorldTransform(
        local.position(),
        vector(scale.x() * z.cos() * y.cos(), scale.x() * z.sin() * y.cos(), scale.x() * -y.sin()),
        vector(
            scale.y() * (z.cos() * y.sin() * x.sin() - z.sin() * x.cos()),
            scale.y() * (z.sin() * y.sin() * x.sin() + z.cos() * x.cos()),
            scale.y() * y.cos() * x.sin()),
        vector(
            scale.z() * (z.cos() * y.sin() * x.cos() + z.sin() * x.sin()),
            scale.z() * (z.sin() * y.sin() * x.cos() - z.cos() * x.sin()),
            scale.z() * y.cos() * x.cos()));
  }

  WorldTransform times(WorldTransform inner) {
    return new WorldTransform(
        toWorld(inner.position),
        directionToWorld(inner.right),
        directionToWorld(inner.up),
        directionToWorld(inner.forward));
  }

  // Adding zero turns -0.0 into 0.0, which observers would otherwise report as a change.
  private static Vec3 vector(double x, double y, double z) {
    return new Vec3(x + 0.0, y + 0.0, z + 0.0);
  }
}
