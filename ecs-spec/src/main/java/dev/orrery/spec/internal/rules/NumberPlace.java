package dev.orrery.spec.internal.rules;

import static java.lang.Double.longBitsToDouble;

import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.spec.internal.expression.Target;
import org.jspecify.annotations.Nullable;

/**
 * A bool, number or vector in a component that takes any value. Its values travel as the bits of up
 * to three numbers.
 *
 * @param axes how many floats it has; {@link #INT} or {@link #BOOL} if it is one of those
 */
record NumberPlace(Accessor accessor, int field, int axes) {
  private static final int INT = 0;
  private static final int BOOL = -1;

  /** Null if the target is anything else. */
  static @Nullable NumberPlace of(Target target) {
    Accessor accessor = target.accessor();
    if (accessor == null || !target.isInArrays() || accessor.isChecked()) {
      return null;
    }
    int axes =
        switch (target.type().getKind()) {
          case BOOL -> BOOL;
          case INT -> INT;
          case FLOAT -> 1;
          default -> target.type().getFields().size();
        };
    return new NumberPlace(accessor, target.field(), axes);
  }

  boolean isWhole() {
    return axes <= INT;
  }

  /** Writes in place; false if the entity is dead, lacks the component, or must be asked. */
  boolean write(long location, boolean increase, long a, long b, long c) {
    if (increase && !accessor.contains(location)) {
      return false;
    } else if (axes == BOOL) {
      return accessor.trySet(location, field, a != 0);
    } else if (axes == INT) {
      return accessor.trySet(location, field, increase ? accessor.getLong(location, field) + a : a);
    }
    double x = longBitsToDouble(a);
    double y = longBitsToDouble(b);
    double z = longBitsToDouble(c);
    if (increase) {
      x = accessor.getDouble(location, field) + x;
      y = axes > 1 ? accessor.getDouble(location, field + 1) + y : 0;
      z = axes > 2 ? accessor.getDouble(location, field + 2) + z : 0;
    }
    return accessor.trySet(location, field, axes, x, y, z);
  }

  /** The value in plain form. */
  Object box(long a, long b, long c) {
    return switch (axes) {
      case BOOL -> a != 0;
      case INT -> a;
      case 1 -> longBitsToDouble(a);
      case 2 -> new Vec2(longBitsToDouble(a), longBitsToDouble(b));
      default -> new Vec3(longBitsToDouble(a), longBitsToDouble(b), longBitsToDouble(c));
    };
  }
}
