package dev.orrery.ecs;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.RowCopies;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.Values;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An entity's components at one moment. It never changes, and any thread may read it. */
public final class EntityState {
  private static final RowCopies NOTHING = new RowCopies(new Column[0]);

  private final long id;
  private final @Nullable String key;
  private final RowCopies rows;
  private final int row;

  EntityState(long id, @Nullable String key, @Nullable RowCopies rows, int row) {
    this.id = id;
    this.key = key;
    this.rows = rows == null ? NOTHING : rows;
    this.row = row;
  }

  /** The entity. */
  public Entity getEntity() {
    return new Entity(id);
  }

  /** Its key, if it has one. */
  public @Nullable String getKey() {
    return key;
  }

  /** The names of the components that this holds. */
  public List<String> getNames() {
    return rows.names;
  }

  /** The type that a component had then; null if this does not hold it. */
  public @Nullable Type typeOf(String name) {
    int index = rows.indexOf(Names.fold(name));
    return index < 0 ? null : Type.of(rows.types[index]);
  }

  /** A component in its plain form; null if this does not hold it. */
  public @Nullable Object getOrNull(String name) {
    int index = rows.indexOf(Names.fold(name));
    return index < 0 ? null : Values.read(rows.types[index], rows.arrays[index], row);
  }

  /** A component as the value of a handle; null if this does not hold it. */
  public <T> @Nullable T getOrNull(Store<T> store) {
    return store.handle.decode(rows, row);
  }

  /**
   * The component that has the name of this class, as a value of it; null if this does not hold it.
   */
  public <T> @Nullable T getOrNull(Class<T> type) {
    return rows.decode(Names.fold(Names.of(type)), row, type, Binding.of(type));
  }

  @Override
  public String toString() {
    return rows.names.stream()
        .map(name -> name + "=" + getOrNull(name))
        .collect(Collectors.joining(", ", getEntity() + " {", "}"));
  }
}
