package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.ecs.internal.access.Scalars;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.typing.Target;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The general path for a {@code set} or {@code increase}, which writes a boxed value of any type to
 * one target. Compiled code calls its methods by name.
 */
public final class PathWriter {
  private final World world;
  private final RunLog log;
  private final Target target;
  private final boolean increase;

  PathWriter(World world, RunLog log, Target target, boolean increase) {
    this.world = world;
    this.log = log;
    this.target = target;
    this.increase = increase;
  }

  static String noOwner(Target target) {
    return "The entity whose " + target + " was to change was null or dead.";
  }

  private String nothingThere() {
    return "There was no " + target + " to increase.";
  }

  /** Writes to the entity with this id, or to the resource. */
  public void write(long id, @Nullable Object value) {
    Accessor accessor = target.accessor();
    log.reshaped = true;
    try {
      if (accessor == null) {
        log.resourcesStale = true;
        writeResource(value);
      } else {
        writeComponent(accessor, id, value);
      }
    } catch (WorldException refusal) {
      log.refused(refusal);
    }
  }

  /** Adds or removes the target component. Only a tag can be added this way. */
  public void setPresent(long id, boolean present) {
    Accessor accessor = requireNonNull(target.accessor());
    log.reshaped = true;
    try {
      if (world.access().locate(id) < 0) {
        log.skip(noOwner(target));
      } else if (present) {
        accessor.edit(id).commit();
      } else {
        accessor.remove(id);
      }
    } catch (WorldException refusal) {
      log.refused(refusal);
    }
  }

  private void writeComponent(Accessor accessor, long id, @Nullable Object value) {
    long location = world.access().locate(id);
    int field = target.field();
    if (location < 0) {
      log.skip(noOwner(target));
    } else if (increase && !accessor.contains(location)) {
      log.skip(nothingThere());
    } else if (field < 0 || (value == null && target.path().size() == 1)) {
      Entity entity = new Entity(id);
      String name = target.path().get(0);
      world.patch(
          entity, Collections.singletonMap(name, replace(world.getOrNull(entity, name), value)));
    } else {
      writeField(accessor.edit(id), location, field, value);
    }
  }

  private void writeField(Accessor accessor, long location, int field, @Nullable Object value) {
    if (value instanceof Double number && target.type().getKind() == Type.Kind.FLOAT) {
      setAxis(accessor, location, field, number);
    } else if (value instanceof Long number && target.type().getKind() == Type.Kind.INT) {
      accessor.setLong(field, increase ? accessor.getLong(location, field) + number : number);
    } else if (value instanceof Vec2 vector) {
      setAxis(accessor, location, field, vector.x());
      setAxis(accessor, location, field + 1, vector.y());
    } else if (value instanceof Vec3 vector) {
      setAxis(accessor, location, field, vector.x());
      setAxis(accessor, location, field + 1, vector.y());
      setAxis(accessor, location, field + 2, vector.z());
    } else {
      accessor.set(field, value);
    }
    accessor.commit();
  }

  private void setAxis(Accessor accessor, long location, int field, double value) {
    accessor.setDouble(field, increase ? accessor.getDouble(location, field) + value : value);
  }

  private void writeResource(@Nullable Object value) {
    Resources resources = world.getResources();
    String name = target.path().get(0);
    resources.set(name, replace(world.access().resource(name).get(), value));
  }

  /**
   * Returns a copy of a whole component or resource in which the value at the target's path is
   * replaced or increased.
   */
  private @Nullable Object replace(@Nullable Object whole, @Nullable Object value) {
    return replace(target.rootType(), whole, 1, Assignment.written(target, value));
  }

  private @Nullable Object replace(
      Type type, @Nullable Object there, int depth, @Nullable Object value) {
    if (increase && there == null) {
      throw WorldException.invalid(nothingThere());
    } else if (depth == target.path().size()) {
      return increase ? sum(requireNonNull(there), requireNonNull(value)) : value;
    }
    Map<Object, @Nullable Object> fields = there == null ? new HashMap<>() : fieldsOf(there);
    String field = target.path().get(depth);
    Object part =
        replace(requireNonNull(TypeSpec.field(type, field)), fields.get(field), depth + 1, value);
    if (type.isOneOf() && part != null) {
      fields.clear();
    }
    if (part == null && type.getKind() == Type.Kind.MAP) {
      fields.remove(field);
    } else {
      fields.put(field, part);
    }
    return fields;
  }

  private static Object sum(Object a, Object b) {
    if (a instanceof Long whole) {
      return whole + (Long) b;
    } else if (a instanceof Double number) {
      return number + (Double) b;
    } else if (!(a instanceof Vec2 || a instanceof Vec3)) {
      return Scalars.plus(a, b);
    }
    Map<Object, @Nullable Object> axes = fieldsOf(a);
    fieldsOf(b).forEach((axis, part) -> axes.merge(axis, requireNonNull(part), PathWriter::sum));
    return axes;
  }

  private static Map<Object, @Nullable Object> fieldsOf(Object value) {
    if (value instanceof Vec2 v) {
      return new HashMap<>(Map.of("x", v.x(), "y", v.y()));
    } else if (value instanceof Vec3 v) {
      return new HashMap<>(Map.of("x", v.x(), "y", v.y(), "z", v.z()));
    }
    return new HashMap<>((Map<?, ?>) value);
  }
}
