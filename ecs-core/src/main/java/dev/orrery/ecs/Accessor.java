package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes single fields of one component without making objects. It is meant for compiled
 * code that learns the component only when it runs; other code is better served by {@link Store}.
 *
 * <p>A field is a number from {@link #field}, and the axes of a vector follow each other. An entity
 * is a location from {@link World#locate}. An accessor holds until its component's type changes.
 * Its reads are not checked against what a system has declared or a parallel query writes.
 *
 * @hidden
 */
@Internal
public final class Accessor {
  private final Engine engine;
  private final Tables tables;
  private final Definition definition;
  private final Type type;
  private final Object[] draft;
  private long drafted;

  Accessor(Engine engine, Definition definition) {
    this.engine = engine;
    this.tables = engine.storage.tables;
    this.definition = definition;
    this.type = definition.type;
    this.draft = Leaves.allocate(type, 1);
  }

  /** The component's name, as first spelled. */
  public String getName() {
    return definition.name;
  }

  /** The component's type. */
  public Type getType() {
    return type;
  }

  /** Whether only the module that declared it may write it. */
  public boolean isReadOnly() {
    return definition.readOnly;
  }

  /** The number of the field at a dotted path; "" for a component that is a single value. */
  public int field(String path) {
    return type.leafAt(definition.name, path);
  }

  /**
   * Whether a {@link Chunk} gives this field as a {@code double[]}, {@code long[]} or {@code
   * boolean[]}.
   */
  public boolean isFullWidth(int field) {
    Width width = type.leaves[field].width;
    return width == Width.DOUBLE || width == Width.LONG || width == Width.BOOLEAN;
  }

  /** Whether a module or a record's constructor may refuse values, which a chunk would not ask. */
  public boolean isChecked() {
    return definition.readOnly || definition.hooks != null || definition.validated;
  }

  // Reading

  /** Whether there is an entity at this location that has the component. */
  public boolean contains(long location) {
    return location != Locations.NOWHERE && tables.at(location).column(definition) != null;
  }

  /** The fastest way to read a field that has {@linkplain #isFullWidth full width}. */
  public Strand strand(int field) {
    return Strand.of(tables, definition, field);
  }

  /**
   * The array that holds a field of an entity that has the component. Only a chunk's callback may
   * write to it, in its own rows, and only if the component is neither {@linkplain #isChecked
   * checked} nor {@linkplain #isWatched watched} there.
   */
  public Object arrayOf(long location, int field) {
    return arrays(location)[field];
  }

  /**
   * Whether an observer, a space or an atomic write must hear of writes to this entity's component.
   */
  public boolean isWatched(long location) {
    return requireNonNull(tables.at(location).column(definition)).isTracked();
  }

  /** A float field of an entity that has the component. */
  public double getDouble(long location, int field) {
    Object array = arrays(location)[field];
    int row = Locations.row(location);
    return array instanceof double[] doubles ? doubles[row] : ((float[]) array)[row];
  }

  /**
   * An int field, or the id in an entity field (0 for null), of an entity that has the component.
   */
  public long getLong(long location, int field) {
    Object array = arrays(location)[field];
    int row = Locations.row(location);
    return array instanceof long[] longs ? longs[row] : ((int[]) array)[row];
  }

  /**
   * Any field of an entity that has the component, in the plain form that a {@link Capture} has.
   */
  public @Nullable Object get(long location, int field) {
    Type leaf = type.leaves[field];
    return living(leaf, Values.read(leaf, arrays(location), field, Locations.row(location)));
  }

  /**
   * The whole value of an entity that has the component, in the form that a {@link Capture} has.
   */
  public @Nullable Object get(long location) {
    return living(type, Values.read(type, arrays(location), Locations.row(location)));
  }

  private @Nullable Object living(Type of, @Nullable Object value) {
    return of.holdsEntities()
        ? Values.remap(of, value, id -> engine.storage.contains(id) ? id : 0)
        : value;
  }

  private Object[] arrays(long location) {
    return requireNonNull(tables.at(location).column(definition)).arrays;
  }

  // Writing a field of full width in place, within World.immediately. Each is false, and does
  // nothing, unless the entity has the component and the write needs no check.

  /** Sets one to three floats that follow each other, if that can be done in place. */
  public boolean trySet(long location, int field, int count, double x, double y, double z) {
    Column column = plainColumn(location);
    if (column == null) {
      return false;
    }
    Object[] arrays = column.arrays;
    int row = Locations.row(location);
    if (column.isTracked() && !holds(arrays, row, field, count, x, y, z)) {
      column.beforeWrite(row);
    }
    ((double[]) arrays[field])[row] = x;
    if (count > 1) {
      ((double[]) arrays[field + 1])[row] = y;
    }
    if (count > 2) {
      ((double[]) arrays[field + 2])[row] = z;
    }
    return true;
  }

  private static boolean holds(
      Object[] arrays, int row, int field, int count, double x, double y, double z) {
    return Leaves.identical(((double[]) arrays[field])[row], x)
        && (count < 2 || Leaves.identical(((double[]) arrays[field + 1])[row], y))
        && (count < 3 || Leaves.identical(((double[]) arrays[field + 2])[row], z));
  }

  /** Sets an int, if that can be done in place. */
  public boolean trySet(long location, int field, long value) {
    Column column = plainColumn(location);
    if (column == null) {
      return false;
    }
    long[] longs = (long[]) column.arrays[field];
    int row = Locations.row(location);
    if (longs[row] != value) {
      column.beforeWrite(row);
      longs[row] = value;
    }
    return true;
  }

  /** Sets a bool, if that can be done in place. */
  public boolean trySet(long location, int field, boolean value) {
    Column column = plainColumn(location);
    if (column == null) {
      return false;
    }
    boolean[] flags = (boolean[]) column.arrays[field];
    int row = Locations.row(location);
    if (flags[row] != value) {
      column.beforeWrite(row);
      flags[row] = value;
    }
    return true;
  }

  private @Nullable Column plainColumn(long location) {
    if (location == Locations.NOWHERE || isChecked()) {
      return null;
    }
    Column column = tables.at(location).column(definition);
    return column != null && column.arrays.length == draft.length ? column : null;
  }

  // Writing

  /**
   * Begins a write, with the value that the entity has or else with the default. Nothing changes
   * until {@link #commit}.
   */
  public Accessor edit(long id) {
    engine.guard.checkWrite(definition.folded, definition.name);
    Engine.checkNotReadOnly(definition);
    if (definition.index < 0 || type.leaves.length != definition.type.leaves.length) {
      throw new IllegalStateException(
          "The component " + getName() + " has changed. Get a new accessor.");
    }
    drafted = id;
    long location = engine.storage.locations.get(id);
    if (contains(location)) {
      Leaves.copy(type, arrays(location), Locations.row(location), draft, 0);
    } else {
      Values.write(
          type,
          draft,
          0,
          definition.defaultValue != null ? definition.defaultValue : Values.zero(type));
    }
    return this;
  }

  /** Changes a float field of the write under way. */
  public Accessor setDouble(int field, double value) {
    if (draft[field] instanceof double[] doubles) {
      doubles[0] = value;
      return this;
    }
    return set(field, value);
  }

  /** Changes an int field, or the id in an entity field, of the write under way. */
  public Accessor setLong(int field, long value) {
    if (draft[field] instanceof long[] longs) {
      longs[0] = value;
      return this;
    }
    return set(field, value);
  }

  /** Changes any field of the write under way, to a value as {@link World#set} takes it. */
  public Accessor set(int field, @Nullable Object value) {
    Type leaf = type.leaves[field];
    Values.write(
        leaf, draft, field, 0, engine.coercion.coerce(leaf, value, null, Place.of(getName())));
    return this;
  }

  /** Sets the component to the value as it has been edited, just as {@link Store#set} would. */
  public void commit() {
    long location = engine.storage.locations.get(drafted);
    Column column = location == Locations.NOWHERE ? null : tables.at(location).column(definition);
    if (column == null || isChecked() || engine.commands.hasPending(drafted)) {
      Write write = Write.plain(definition, type, Values.read(type, draft, 0));
      definition.bindings.forEach(
          binding -> Schema.checkReadable(binding, draft, 0, Place.of(getName())));
      engine.writer.write(drafted, List.of(write));
    } else if (!Leaves.sameRow(type, draft, 0, column.arrays, Locations.row(location))) {
      column.beforeWrite(Locations.row(location));
      Leaves.copy(type, draft, 0, column.arrays, Locations.row(location));
    }
  }
}
