package dev.orrery.ecs.internal.access;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.FieldArrays;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Tables;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.values.Scalar;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Values;
import dev.orrery.ecs.internal.values.Width;
import dev.orrery.ecs.internal.writes.Bundle;
import dev.orrery.ecs.internal.writes.Writer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes single fields of one component without making objects. It is meant for compiled
 * code that learns the component only when it runs; other code is better served by {@code Store}.
 *
 * <p>A field is a number from {@link #field}, and the axes of a vector follow each other. An entity
 * is a location from {@link WorldAccess#locate}. An accessor holds until its component's type
 * changes. Its reads are not checked against what a system has declared or a parallel query writes.
 */
public final class Accessor {
  private static final Object[] NO_VALUE = {};

  private final ThreadGuard guard;
  private final Storage storage;
  private final Coercion coercion;
  private final Writer writer;
  private final Tables tables;
  private final Definition definition;
  private final ValueType type;
  private final Object[] draft;
  private final @Nullable FieldReader[] readers;
  private @Nullable FieldReader presence;
  private Object @Nullable [] initial;
  private @Nullable Bundle setting;
  private @Nullable Bundle removal;
  private long drafted;

  Accessor(
      ThreadGuard guard, Storage storage, Coercion coercion, Writer writer, Definition definition) {
    this.guard = guard;
    this.storage = storage;
    this.coercion = coercion;
    this.writer = writer;
    this.readers = new FieldReader[definition.type.leaves.length];
    this.tables = storage.tables;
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
    return Type.of(type);
  }

  /** Whether only the module that declared it may write it. */
  public boolean isReadOnly() {
    return definition.readOnly;
  }

  /** Whether its type was declared, and so does not follow the values that are written. */
  public boolean isDeclared() {
    return definition.declared;
  }

  /** The number of the field at a dotted path; "" for a component that is a single value. */
  public int field(String path) {
    return type.leafAt(definition.name, path);
  }

  /**
   * Whether a {@code Chunk} gives this field as a {@code double[]}, {@code long[]} or {@code
   * boolean[]}.
   */
  public boolean isFullWidth(int field) {
    Width width = type.leaves[field].width;
    return width == Width.DOUBLE || width == Width.LONG || width == Width.BOOLEAN;
  }

  /** Whether a module or a record's constructor may refuse values, which a chunk would not ask. */
  public boolean isChecked() {
    return definition.readOnly || definition.guarded || definition.validated;
  }

  /** Whether a class works out the fields that a value leaves out. */
  public boolean hasDefaults() {
    return type.holdsDefaults();
  }

  // Reading

  /** Whether there is an entity at this location that has the component. */
  public boolean contains(long location) {
    return location != Locations.NOWHERE && tables.at(location).column(definition) != null;
  }

  /** The fastest way to ask whether entities have the component. */
  public FieldReader presence() {
    if (presence == null) {
      presence = new FieldReader(FieldArrays.ofColumns(tables, definition));
    }
    return presence;
  }

  /** The fastest way to read a field that has {@linkplain #isFullWidth full width}. */
  public FieldReader reader(int field) {
    FieldReader reader = readers[field];
    if (reader == null) {
      reader = new FieldReader(FieldArrays.of(tables, definition, field));
      readers[field] = reader;
    }
    return reader;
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

  /** The way to read the component, or a field of it at any depth, as an object. */
  public Part part(List<String> fields) {
    return new Part(fields);
  }

  /** A component or one of its fields, whatever its type. */
  public final class Part {
    /** The leaves that say whether the optional values around it are there. */
    private final int[] guards;

    private final ValueType own;
    private final int leaf;

    private Part(List<String> fields) {
      IntStream.Builder optionals = IntStream.builder();
      ValueType outer = type;
      int offset = 0;
      for (String name : fields) {
        if (outer.optional) {
          optionals.add(offset + outer.leaves.length - 1);
        }
        ValueType.Field field = requireNonNull(outer.field(name));
        offset += field.offset();
        outer = field.type();
      }
      this.guards = optionals.build().toArray();
      this.own = outer;
      this.leaf = offset;
    }

    /**
     * Its value as expressions see it, in an entity that has the component. References to the dead
     * are null.
     */
    public @Nullable Object get(long location) {
      Object[] arrays = arrays(location);
      int row = Locations.row(location);
      for (int guard : guards) {
        if (!((boolean[]) arrays[guard])[row]) {
          return null;
        }
      }
      return Values.mapScalars(
          own,
          storage.withoutTheDead(own, Values.read(own, arrays, leaf, row)),
          Scalar::toExpression);
    }
  }

  private Object[] arrays(long location) {
    return requireNonNull(tables.at(location).column(definition)).arrays;
  }

  // Writing

  /** The fastest way to write a field that has {@linkplain #isFullWidth full width}. */
  public FieldWriter writer(int field) {
    return new FieldWriter(FieldArrays.ofColumns(tables, definition), field, type.leaves.length);
  }

  /** Takes the component from an entity, just as {@code Store.remove} would. */
  public void remove(long id) {
    guard.checkWrite(definition.folded, definition.name);
    definition.checkNotReadOnly();
    if (removal == null) {
      removal = writer.bundleOf(definition, true);
    }
    writer.set(id, removal, NO_VALUE);
  }

  /**
   * Begins a write, with the value that the entity has or else with the default. Nothing changes
   * until {@link #commit}.
   */
  public Accessor edit(long id) {
    guard.checkWrite(definition.folded, definition.name);
    definition.checkNotReadOnly();
    if (definition.index < 0 || type.leaves.length != definition.type.leaves.length) {
      throw new IllegalStateException(
          "The component " + getName() + " has changed. Get a new accessor.");
    }
    drafted = id;
    long location = storage.locations.get(id);
    if (contains(location)) {
      Leaves.copy(arrays(location), Locations.row(location), draft, 0);
    } else {
      Leaves.copy(initial(), 0, draft, 0);
    }
    return this;
  }

  private Object[] initial() {
    if (initial == null) {
      initial =
          Leaves.rowOf(
              type,
              definition.defaultValue != null ? definition.defaultValue : Values.initial(type));
    }
    return initial;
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

  /** Changes any field of the write under way, to a value as {@code World.set} takes it. */
  public Accessor set(int field, @Nullable Object value) {
    ValueType leaf = type.leaves[field];
    Values.write(leaf, draft, field, 0, coercion.coerce(leaf, value, null, Place.of(getName())));
    return this;
  }

  /** Sets the component to the value as it has been edited, just as {@code Store.set} would. */
  public void commit() {
    if (definition.validated) {
      definition.bindings.forEach(
          binding -> Schema.checkReadable(binding, draft, 0, Place.of(getName())));
    }
    writer.set(drafted, setting(), draft);
  }

  private Bundle setting() {
    if (setting == null) {
      setting = writer.bundleOf(definition, false);
    }
    return setting;
  }
}
