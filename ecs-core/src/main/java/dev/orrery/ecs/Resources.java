package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.Internal;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A world's named single values. They have the types that components have, and a record {@code
 * Gravity} is the resource {@code gravity}. Writes take effect at once, even in a system.
 */
public final class Resources {
  final Schema schema;
  private final Engine engine;
  private final IdentityHashMap<Definition, Write> values = new IdentityHashMap<>();

  Resources(Engine engine, World.Builder settings) {
    this.engine = engine;
    this.schema = new Schema("resource", settings, engine.storage.undo, (definition, type) -> {});
  }

  /** All names, as first spelled, with their types. */
  public Map<String, Type> getTypes() {
    engine.guard.checkThread();
    return schema.types();
  }

  /** The type of a resource, or null if there is none. */
  public @Nullable Type typeOf(String name) {
    engine.guard.checkThread();
    Definition definition = schema.find(name);
    return definition == null ? null : definition.type;
  }

  /**
   * A number that changes whenever a resource comes, goes or gains a field.
   *
   * @hidden
   */
  @Internal
  public long getVersion() {
    engine.guard.checkThread();
    return schema.version;
  }

  /**
   * The resource of this class.
   *
   * @throws WorldException if it was never set or declared
   */
  public <T> T get(Class<T> type) {
    Object plain = get(schema.nameOf(type));
    Lane lane = engine.guard.lane();
    if (lane == null) {
      schema.bind(type);
    } else if (!requireNonNull(typeOf(schema.nameOf(type))).sameLayout(Binding.of(type).type)) {
      throw lane.refusal("fit the resource " + schema.nameOf(type) + " to its class");
    }
    return type.cast(requireNonNull(Binding.of(type).fromPlain(plain)));
  }

  /**
   * A resource in its plain form.
   *
   * @throws WorldException if there is none of that name
   */
  public @Nullable Object get(String name) {
    engine.guard.checkThread();
    Definition definition = schema.require(name, WorldException.Kind.NOT_FOUND);
    Write value = values.get(definition);
    if (value == null) {
      return Values.zero(definition.type);
    }
    Object[] row = Leaves.retype(value.type, value.row(), definition.type, 1, 1);
    return Values.read(definition.type, row, 0);
  }

  /**
   * A resource for showing outside the world, as in a {@link Capture}.
   *
   * @hidden
   */
  @Internal
  public @Nullable Object capture(String name) {
    Object value = get(name);
    return Values.remap(
        requireNonNull(typeOf(name)), value, id -> engine.storage.contains(id) ? id : 0);
  }

  /** Sets the resource that the value's class stands for. */
  public void set(Object value) {
    engine.guard.checkWritable("write a resource");
    Class<?> type = Engine.classOf(value);
    engine.allOrNothing(() -> put(Write.typed(schema.bind(type), Binding.of(type).codec(), value)));
  }

  /** Sets a resource. Its first value fixes its type, unless that was declared. */
  public void set(String name, @Nullable Object value) {
    engine.guard.checkWritable("write a resource");
    Write write = schema.stage(name, value, definition -> null, engine.coercion);
    schema.commit(List.of(write));
    put(write);
  }

  /** Fixes a resource's type, as {@link Components#declare} does. A new one reads as zero. */
  public void declare(String name, Type type) {
    engine.guard.checkWritable("write a resource");
    schema.declare(name, type);
  }

  /** Forgets a resource that no Java code uses. */
  public void delete(String name) {
    engine.guard.checkWritable("write a resource");
    Definition definition = schema.require(name, WorldException.Kind.NOT_FOUND);
    schema.delete(definition);
    replace(definition, null);
  }

  /** A resource as new arrays of one row. */
  Object[] row(String name) {
    Definition definition = schema.require(name, WorldException.Kind.NOT_FOUND);
    return Write.plain(definition, definition.type, get(name)).row();
  }

  void put(Write write) {
    replace(write.definition, write);
  }

  private void replace(Definition definition, @Nullable Write value) {
    Write old = value == null ? values.remove(definition) : values.put(definition, value);
    engine.storage.undo.push(() -> replace(definition, old));
  }
}
