package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Values;
import org.jspecify.annotations.Nullable;

/** The definitions of a world's resources, and the one value that each holds. */
public final class ResourceValues {
  public final Schema schema;
  private final UndoLog undo;

  public ResourceValues(Schema.Settings settings, UndoLog undo) {
    // A value keeps the type that it was set with, and gains fields as it is read.
    this.schema = new Schema("resource", settings, undo, (definition, type) -> {});
    this.undo = undo;
  }

  public Definition require(String name) {
    return schema.require(name, WorldException.Kind.NOT_FOUND);
  }

  /** A resource in its plain form; zero if it was only declared. */
  @SuppressWarnings("ReferenceEquality")
  public @Nullable Object get(Definition definition) {
    ValueType held = definition.resourceType;
    return held == null
        ? Values.initial(definition.type)
        : held == definition.type
            ? definition.resource
            : Values.read(definition.type, row(definition), 0);
  }

  /** A resource as arrays of one row, which nobody may change. */
  public Object[] row(Definition definition) {
    ValueType held = definition.resourceType;
    return held == null
        ? ComponentValue.zero(definition).row()
        : Leaves.retype(held, Leaves.rowOf(held, definition.resource), definition.type, 1, 1);
  }

  public void put(ComponentValue value) {
    replace(value.definition, value.type, Values.read(value.type, value.row(), 0));
  }

  /** Sets a value that is in the plain form of the resource's type. */
  public void putPlain(Definition definition, Object value) {
    replace(definition, definition.type, value);
  }

  public void delete(Definition definition) {
    schema.delete(definition);
    replace(definition, null, null);
  }

  private void replace(Definition definition, @Nullable ValueType type, @Nullable Object value) {
    if (undo.isActive()) {
      ValueType oldType = definition.resourceType;
      Object old = definition.resource;
      undo.push(() -> replace(definition, oldType, old));
    }
    definition.resourceType = type;
    definition.resource = value;
  }
}
