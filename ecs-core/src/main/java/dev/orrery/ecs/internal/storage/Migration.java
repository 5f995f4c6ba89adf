package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Values;
import org.jspecify.annotations.Nullable;

/** Carries the values of a snapshot over to the types that Java code has now, field by field. */
public final class Migration {
  private final Coercion coercion;
  private final Object[] saved;
  private final Object[] arrays;
  private final int size;

  private Migration(Coercion coercion, Object[] saved, Object[] arrays, int size) {
    this.coercion = coercion;
    this.saved = saved;
    this.arrays = arrays;
    this.size = size;
  }

  /** Refuses a type that has lost a field of the saved one, or gives one another type. */
  public static void check(String what, String path, ValueType saved, ValueType now) {
    if (saved.isComposite() && now.isComposite()) {
      for (ValueType.Field field : saved.fields) {
        ValueType.Field twin = now.field(field.name());
        if (twin == null) {
          throw WorldException.conflict(
              "Cannot restore the %s field '%s.%s': it is no longer declared. Declare it again, or use another name for the %s."
                  .formatted(what, path, field.name(), what));
        }
        check(what, path + "." + field.name(), field.type(), twin.type());
      }
    } else if (saved.kind == Type.Kind.LIST && now.kind == Type.Kind.LIST) {
      check(what, path + "[]", saved.getElement(), now.getElement());
    } else if (saved.kind != now.kind) {
      throw WorldException.conflict(
          "Cannot restore the %s '%s' as %s: the snapshot has it as %s. Keep that type, and give the new one another name."
              .formatted(what, path, now, saved));
    }
  }

  /**
   * Fills the first {@code size} rows of a definition's arrays. The two types have passed {@link
   * #check}.
   *
   * @param base supplies the fields that are new; null for zeros
   */
  public static void carry(
      Coercion coercion,
      ValueType type,
      Object[] saved,
      int size,
      Definition definition,
      Object[] arrays,
      @Nullable Object base) {
    if (size == 0) {
      return;
    }
    Place place = Place.of(definition.name);
    Values.write(definition.type, arrays, 0, base != null ? base : Values.zero(definition.type));
    if (type.leaves.length < arrays.length) {
      Leaves.repeat(definition.type, arrays, 0, size);
    }
    new Migration(coercion, saved, arrays, size).carry(type, 0, definition.type, 0, place);
    if (!type.sameLayout(definition.type)) {
      for (Binding binding : definition.bindings) {
        for (int row = 0; row < size; row++) {
          Schema.checkReadable(binding, arrays, row, place);
        }
      }
    }
  }

  private void carry(ValueType from, int fromLeaf, ValueType to, int toLeaf, Place place) {
    if (from.isComposite()) {
      for (ValueType.Field field : to.fields) {
        ValueType.Field was = from.field(field.name());
        if (was != null) {
          Place inner = place.then(field.name());
          carry(was.type(), fromLeaf + was.offset(), field.type(), toLeaf + field.offset(), inner);
        }
      }
    } else if (from.sameLayout(to)) {
      System.arraycopy(saved[fromLeaf], 0, arrays[toLeaf], 0, size);
    } else {
      convert(from, new Object[] {saved[fromLeaf]}, to, new Object[] {arrays[toLeaf]}, place);
    }
  }

  private void convert(
      ValueType from, Object[] source, ValueType to, Object[] target, Place place) {
    Object previous = null;
    Object converted = null;
    for (int row = 0; row < size; row++) {
      Object value = Values.read(from, source, row);
      // Rows that share one list go on sharing it, so that converting cannot multiply the memory.
      if (!Leaves.identical(value, previous)) {
        previous = value;
        converted = coercion.coerce(to, value, null, place);
      }
      Values.write(to, target, row, converted);
    }
  }
}
