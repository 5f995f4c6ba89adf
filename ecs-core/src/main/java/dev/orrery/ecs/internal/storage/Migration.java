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
  /**
   * Rows as they were saved.
   *
   * @param type that of the arrays, before any upgrade
   */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  public record Rows(ValueType type, Object[] arrays, int size, Upgrade upgrade) {}

  private final Coercion coercion;
  private final Rows saved;
  private final Object[] arrays;
  private final int firstRow;

  private Migration(Coercion coercion, Rows saved, Object[] arrays, int firstRow) {
    this.coercion = coercion;
    this.saved = saved;
    this.arrays = arrays;
    this.firstRow = firstRow;
  }

  /** Refuses a type that has lost a field of the saved one, or gives one another type. */
  public static void check(String what, String path, ValueType saved, ValueType now) {
    if (saved.isComposite() && now.isComposite() && saved.oneOf == now.oneOf) {
      for (ValueType.Field field : saved.fields) {
        ValueType.Field twin = now.field(field.name());
        if (twin == null) {
          throw WorldException.conflict(
              "Cannot restore the %s field '%s.%s': it is no longer declared. Say in the module's migrations() that it was renamed or dropped."
                  .formatted(what, path, field.name()));
        }
        check(what, path + "." + field.name(), field.type(), twin.type());
      }
    } else if (saved.kind == now.kind
        && (now.kind == Type.Kind.LIST || now.kind == Type.Kind.MAP)) {
      check(
          what,
          now.kind == Type.Kind.MAP ? path + ".*" : path,
          saved.getElement(),
          now.getElement());
    } else if (saved.kind != Type.Kind.OBJECT
        && (saved.kind != now.kind || saved.oneOf != now.oneOf)) {
      // No snapshot holds a value of an opaque type, so that may become any other.
      throw WorldException.conflict(
          "Cannot restore the %s '%s' as %s: the snapshot has it as %s. Keep that type, or convert it in the module's migrations()."
              .formatted(what, path, now, saved));
    }
  }

  /**
   * Fills rows of a definition's arrays. The upgraded type has passed {@link #check}.
   *
   * @param base supplies the fields that are new; null for their defaults
   */
  public static void carry(
      Coercion coercion,
      Rows saved,
      Definition definition,
      Object[] arrays,
      int firstRow,
      @Nullable Object base) {
    Migration migration = new Migration(coercion, saved, arrays, firstRow);
    Place place = Place.of(definition.name);
    boolean upgraded = !saved.upgrade.steps().isEmpty();
    if (upgraded) {
      migration.convert(saved.type, 0, definition.type, 0, base, place);
    } else if (saved.size > 0) {
      migration.carry(saved.type, 0, definition.type, 0, base, place);
    }
    if (upgraded || !saved.type.sameLayout(definition.type)) {
      for (Binding binding : definition.bindings) {
        for (int row = firstRow; row < firstRow + saved.size; row++) {
          Schema.checkReadable(binding, arrays, row, place);
        }
      }
    }
  }

  /** Copies whole arrays as far as it can, and converts row by row where it must. */
  private void carry(
      ValueType from, int fromLeaf, ValueType to, int toLeaf, @Nullable Object base, Place place) {
    if (from.sameLayout(to)) {
      for (int i = 0; i < to.leaves.length; i++) {
        System.arraycopy(saved.arrays[fromLeaf + i], 0, arrays[toLeaf + i], firstRow, saved.size);
      }
    } else if (!to.isComposite()
        || from.optional
        || to.optional
        || to.oneOf
        || to.holdsDefaults()) {
      convert(from, fromLeaf, to, toLeaf, base, place);
    } else {
      for (ValueType.Field field : to.fields) {
        ValueType.Field was = from.field(field.name());
        Object given = base == null ? null : Values.field(base, field);
        if (was != null) {
          carry(
              was.type(),
              fromLeaf + was.offset(),
              field.type(),
              toLeaf + field.offset(),
              given,
              place.then(field.name()));
        } else {
          Object filler = base == null ? Values.zero(field.type()) : given;
          for (int row = firstRow; row < firstRow + saved.size; row++) {
            Values.write(field.type(), arrays, toLeaf + field.offset(), row, filler);
          }
        }
      }
    }
  }

  private void convert(
      ValueType from, int fromLeaf, ValueType to, int toLeaf, @Nullable Object base, Place place) {
    Object previous = null;
    Object converted = null;
    for (int row = 0; row < saved.size; row++) {
      Object value = Values.read(from, saved.arrays, fromLeaf, row);
      // Rows that share one list go on sharing it, so that converting cannot multiply the memory.
      if (row == 0 || !Leaves.identical(value, previous)) {
        previous = value;
        converted = coercion.coerce(to, saved.upgrade.value(value), base, place);
      }
      Values.write(to, arrays, toLeaf, firstRow + row, converted);
    }
  }
}
