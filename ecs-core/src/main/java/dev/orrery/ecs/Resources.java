package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.ResourceValues;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Codec;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.writes.Transactions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A world's named single values. They have the types that components have, and a record {@code
 * Gravity} is the resource {@code gravity}. Writes take effect at once, even in a system.
 */
public final class Resources {
  private final ThreadGuard guard;
  private final ResourceValues values;
  private final Schema schema;
  private final Coercion coercion;
  private final Transactions transactions;

  Resources(
      ThreadGuard guard, ResourceValues values, Coercion coercion, Transactions transactions) {
    this.guard = guard;
    this.values = values;
    this.schema = values.schema;
    this.coercion = coercion;
    this.transactions = transactions;
  }

  /** All names, as first spelled, with their types. */
  public Map<String, Type> getTypes() {
    guard.checkThread();
    return Type.of(schema.types());
  }

  /** The type of a resource, or null if there is none. */
  public @Nullable Type typeOf(String name) {
    guard.checkThread();
    Definition definition = schema.find(name);
    return definition == null ? null : Type.of(definition.type);
  }

  /**
   * The resource of this class.
   *
   * @throws WorldException if it was never set or declared
   */
  public <T> T get(Class<T> type) {
    String name = schema.nameOf(type);
    guard.checkThread();
    Definition definition = values.require(name);
    Binding binding = schema.bindingOf(name, type);
    if (guard.mayDeclare()) {
      schema.bind(type);
    } else if (!definition.type.sameLayout(binding.type)) {
      guard.checkWritable("fit the resource " + name + " to its class");
    }
    return type.cast(requireNonNull(binding.fromPlain(values.get(definition))));
  }

  /**
   * A resource in its plain form.
   *
   * @throws WorldException if there is none of that name
   */
  public @Nullable Object get(String name) {
    guard.checkThread();
    return values.get(values.require(name));
  }

  /** Sets the resource that the value's class stands for. */
  public void set(Object value) {
    guard.checkWritable("write a resource");
    Class<?> type = value.getClass();
    Codec codec = schema.bindingOf(schema.nameOf(type), type).codec();
    transactions.allOrNothing(
        () -> values.put(ComponentValue.typed(schema.bind(type), codec, value)));
  }

  /** Sets a resource. Its first value fixes its type, unless that was declared. */
  public void set(String name, @Nullable Object value) {
    guard.checkWritable("write a resource");
    if (schema.changes.isDropped(name)) {
      return;
    }
    ComponentValue checked = schema.stage(name, value, definition -> null, coercion);
    schema.commit(List.of(checked));
    values.put(checked);
  }

  /** Fixes a resource's type, as {@link Components#declare} does. A new one reads as zero. */
  public void declare(String name, Type type) {
    guard.checkWritable("write a resource");
    schema.declare(name, type.stored());
  }

  /** Forgets a resource that no Java code uses. */
  public void delete(String name) {
    guard.checkWritable("write a resource");
    values.delete(values.require(name));
  }
}
