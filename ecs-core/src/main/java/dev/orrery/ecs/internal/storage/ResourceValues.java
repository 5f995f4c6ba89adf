package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.Values;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The definitions of a world's resources, and the one value that each holds. */
public final class ResourceValues {
  public final Schema schema;
  private final UndoLog undo;
  private final IdentityHashMap<Definition, ComponentValue> values = new IdentityHashMap<>();

  public ResourceValues(Schema.Settings settings, UndoLog undo) {
    // A value keeps the type that it was set with, and gains fields as it is read.
    this.schema = new Schema("resource", settings, undo, (definition, type) -> {});
    this.undo = undo;
  }

  public Definition require(String name) {
    return schema.require(name, WorldException.Kind.NOT_FOUND);
  }

  /** A resource in its plain form; zero if it was only declared. */
  public @Nullable Object get(Definition definition) {
    return values.containsKey(definition)
        ? Values.read(definition.type, row(definition), 0)
        : Values.initial(definition.type);
  }

  /** A resource as arrays of one row, which nobody may change. */
  public Object[] row(Definition definition) {
    ComponentValue value = values.get(definition);
    return value == null
        ? ComponentValue.zero(definition).row()
        : Leaves.retype(value.type, value.row(), definition.type, 1, 1);
  }

  public void put(ComponentValue value) {
    replace(value.definition, value);
  }

  public void delete(Definition definition) {
    schema.delete(definition);
    replace(definition, null);
  }

  private void replace(Definition definition, @Nullable ComponentValue value) {
    ComponentValue old = value == null ? values.remove(definition) : values.put(definition, value);
    undo.push(() -> replace(definition, old));
  }
}
