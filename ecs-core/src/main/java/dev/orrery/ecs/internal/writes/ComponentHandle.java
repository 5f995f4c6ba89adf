package dev.orrery.ecs.internal.writes;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.FieldArrays;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.RowCopies;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Codec;
import dev.orrery.ecs.internal.values.Place;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one component of one world as values of one Java class. It stands behind a
 * {@code Store}, whose generated methods call the public ones here by name.
 */
public final class ComponentHandle<T> {
  public final Class<T> javaClass;
  public final Binding binding;
  public final String folded;

  /** The public object that users know this handle by, once there is one. */
  public @Nullable Object facade;

  private final ThreadGuard guard;
  private final Storage storage;
  private final Schema schema;
  private final Bundles bundles;
  private final Entities entities;
  private final Writer writer;
  private final Codec codec;
  private final Supplier<Definition> declaration;

  /** Whether it is the module's own handle, which may write a read-only component. */
  private final boolean owner;

  private Definition definition;
  private boolean undone;

  /** One for each leaf of the binding. */
  private FieldArrays[] fields = {};

  // They hold while the schema has this revision.
  private @Nullable Bundle setting;
  private @Nullable Bundle removing;
  private long revision = -1;

  ComponentHandle(
      ThreadGuard guard,
      Storage storage,
      Writer writer,
      Class<T> javaClass,
      Supplier<Definition> declaration,
      boolean owner) {
    this.guard = guard;
    this.storage = storage;
    this.schema = writer.schema;
    this.bundles = writer.bundles;
    this.entities = writer.entities;
    this.writer = writer;
    this.javaClass = javaClass;
    this.declaration = declaration;
    this.owner = owner;
    this.definition = declare();
    this.binding = schema.bindingOf(definition.name, javaClass);
    this.codec = binding.codec();
    this.folded = definition.folded;
  }

  public String name() {
    return definition.name;
  }

  /** A handle outlives a failed atomic write that declared its component, by declaring it again. */
  public Definition definition() {
    if (undone) {
      definition = declare();
    }
    return definition;
  }

  private Definition declare() {
    ParallelScope scope = guard.scope();
    if (scope != null) {
      throw scope.firstUse(javaClass);
    }
    guard.checkNotConfined();
    Definition declared = declaration.get();
    fields = new FieldArrays[declared.type.leaves.length];
    Arrays.setAll(fields, leaf -> FieldArrays.of(storage.tables, declared, leaf));
    undone = false;
    storage.undo.push(
        () -> {
          undone = true;
          revision = -1;
        });
    return declared;
  }

  public boolean belongsTo(Storage world) {
    return storage == world;
  }

  // Reading

  public boolean contains(long id) {
    guard.checkThread();
    return storage.column(id, definition()) != null;
  }

  /** The location of an entity that must be alive. */
  public long locate(long id) {
    long location = locateOrNowhere(id);
    if (location == Locations.NOWHERE) {
      throw entities.dead("read " + definition.name + " of", id);
    }
    return location;
  }

  public long locateOrNowhere(long id) {
    guard.checkRead(folded, definition.name);
    return storage.locations.get(id);
  }

  public FieldArrays[] fields() {
    definition();
    return fields;
  }

  /** Whether the entity at a location has a component that has no fields. */
  public boolean isTagged(long location) {
    return location != Locations.NOWHERE && storage.tables.at(location).column(definition) != null;
  }

  /** A component that is a bare reference to no entity reads as null too. */
  public Object required(@Nullable Object value, long id) {
    if (value == null) {
      throw Entities.missing(name(), id);
    }
    return value;
  }

  public void checkReadable() {
    guard.checkRead(folded, definition().name);
  }

  /** The component in a copied row, which may date from before it gained fields; or null. */
  public @Nullable T decode(@Nullable RowCopies copies, int row) {
    return copies == null ? null : copies.decode(folded, row, javaClass, binding);
  }

  // Writing

  /** Adds or replaces the entity's value. */
  public void set(long id, @Nullable Object value) {
    if (mustPostpone()) {
      requireNonNull(guard.postponing()).postpone(() -> set(id, value));
    } else {
      writer.writeDraft(id, draft(value));
    }
  }

  private Bundle draft(@Nullable Object value) {
    Bundle bundle = requireNonNull(setting);
    codec.write(bundle.arrays[0], bundle.size, present(value));
    return bundle;
  }

  /** Where a value that is taken apart goes; null in parallel work, which must use {@link #set}. */
  public @Nullable Destination beginSet(long id) {
    return mustPostpone() ? null : writer.begin(id, requireNonNull(setting));
  }

  /** Whether a write must wait for the end of parallel work. Otherwise it is checked now. */
  private boolean mustPostpone() {
    ParallelScope scope = guard.writersScope();
    if (scope != null && scope.isSplit()) {
      return true;
    }
    checkWritable(scope);
    return false;
  }

  public void finishSet(long id) {
    writer.finish(id, requireNonNull(setting));
  }

  void remove(long id) {
    if (mustPostpone()) {
      requireNonNull(guard.postponing()).postpone(() -> remove(id));
    } else {
      Bundle bundle = requireNonNull(removing);
      writer.begin(id, bundle);
      writer.finish(id, bundle);
    }
  }

  /** Takes the result of an update loop that must not store it in place. */
  public void update(Column column, int row, @Nullable Object value) {
    if (mustPostpone()) {
      Object result = present(value);
      requireNonNull(guard.postponing()).postpone(() -> update(column, row, result));
    } else {
      writer.update(column, row, draft(value));
    }
  }

  public void checkWritable() {
    checkWritable(guard.writersScope());
  }

  private void checkWritable(@Nullable ParallelScope scope) {
    if (scope != null) {
      scope.checkWrite(folded, definition.name);
    }
    if (revision != schema.revision()) {
      findBundles();
    }
  }

  private void findBundles() {
    Definition current = definition();
    if (!owner) {
      current.checkNotReadOnly();
    }
    setting = writer.bundleOf(current, false);
    removing = bundles.of(List.of(new Bundle.Part(current, true)));
    revision = schema.revision();
  }

  ComponentValue check(Object value) {
    checkWritable();
    return ComponentValue.typed(definition, codec, value);
  }

  public Object present(@Nullable Object value) {
    if (value == null) {
      throw Place.of(name()).refuse("the value is null. To take a component away, remove it.");
    }
    return value;
  }
}
