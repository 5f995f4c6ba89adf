package dev.orrery.spec.internal.rules;

import static java.lang.Double.doubleToRawLongBits;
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
import dev.orrery.spec.internal.expression.Program;
import dev.orrery.spec.internal.expression.Step;
import dev.orrery.spec.internal.expression.Target;
import dev.orrery.spec.internal.expression.Unit;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@code set} or an {@code increase} of one path. */
final class WriteAction extends Effects.Applier implements Step.Receiver {
  private final World world;
  private final Unit unit;
  private final Assignment assignment;
  private final Target target;
  private final boolean increase;
  private final String noValue;
  private final String noOwner;
  private final String nothingThere;
  private final Effects effects;
  private final @Nullable NumberPlace place;
  private long owner;

  WriteAction(World world, Unit unit, Effects effects, Assignment assignment, boolean increase) {
    super(kind(increase, assignment.target().isOwn()));
    this.world = world;
    this.unit = unit;
    this.assignment = assignment;
    this.target = assignment.target();
    this.increase = increase;
    this.noValue = Effects.nullValue(target);
    this.noOwner = "The entity whose " + target + " was to change was null or dead.";
    this.nothingThere = "There was no " + target + " to increase.";
    this.effects = effects;
    this.place = NumberPlace.of(target);
  }

  private static Effects.Kind kind(boolean increase, boolean own) {
    return increase ? Effects.Kind.INCREASE : own ? Effects.Kind.SET_OWN : Effects.Kind.SET_OTHER;
  }

  Step step() {
    if (place != null) {
      effects.register(this);
    }
    return Step.giving(target.accessor() == null ? null : target, assignment.value(), this);
  }

  @Override
  public boolean aim(long id) {
    owner = id;
    if (id == 0) {
      effects.skip(noOwner);
    }
    return id != 0;
  }

  @Override
  public void take(boolean present) {
    Program program = unit.program();
    Effects.Kind kind = kind(increase, owner != 0 && owner == program.self());
    if (present && place != null) {
      effects.add(
          kind,
          this,
          owner,
          place.isWhole() ? program.whole() : doubleToRawLongBits(program.x()),
          doubleToRawLongBits(program.y()),
          doubleToRawLongBits(program.z()));
    } else if (present || assignment.clears()) {
      note(kind, owner, present ? assignment.value().last() : null);
    } else {
      effects.skip(noValue);
    }
  }

  private void note(Effects.Kind kind, long id, @Nullable Object value) {
    Accessor accessor = target.accessor();
    if (accessor == null) {
      effects.resourcesStale = true;
      effects.addAction(kind, () -> writeResource(value));
    } else {
      effects.add(kind, () -> writeComponent(accessor, id, value));
    }
  }

  @Override
  @Nullable String apply(long id, long a, long b, long c) {
    NumberPlace numbers = requireNonNull(place);
    if (numbers.write(world.access().locate(id), increase, a, b, c)) {
      return null;
    }
    effects.reshaped = true;
    return writeComponent(numbers.accessor(), id, numbers.box(a, b, c));
  }

  private @Nullable String writeComponent(Accessor accessor, long id, @Nullable Object value) {
    long location = world.access().locate(id);
    int field = target.field();
    if (location < 0) {
      return noOwner;
    } else if (increase && !accessor.contains(location)) {
      return nothingThere;
    } else if (field < 0 || (value == null && target.path().size() == 1)) {
      Entity entity = new Entity(id);
      String name = target.path().get(0);
      world.patch(
          entity, Collections.singletonMap(name, replace(world.getOrNull(entity, name), value)));
      return null;
    }
    accessor.edit(id);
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
    return null;
  }

  private void setAxis(Accessor accessor, long location, int field, double value) {
    accessor.setDouble(field, increase ? accessor.getDouble(location, field) + value : value);
  }

  private void writeResource(@Nullable Object value) {
    Resources resources = world.getResources();
    String name = target.path().get(0);
    resources.set(name, replace(world.access().captureResource(name), value));
  }

  /** A whole component or resource, with what lies at the path replaced or increased. */
  private @Nullable Object replace(@Nullable Object whole, @Nullable Object value) {
    return replace(target.rootType(), whole, 1, Assignment.written(target, value));
  }

  private @Nullable Object replace(
      Type type, @Nullable Object there, int depth, @Nullable Object value) {
    if (increase && there == null) {
      throw WorldException.invalid(nothingThere);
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
    fieldsOf(b).forEach((axis, part) -> axes.merge(axis, requireNonNull(part), WriteAction::sum));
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
