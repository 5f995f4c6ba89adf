package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Bindings;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Makes a world's handles, and keeps the one that each class stands for. */
public final class ComponentHandles {
  private final ThreadGuard guard;
  private final Storage storage;
  private final Schema schema;
  private final Writer writer;
  private final IdentityHashMap<Class<?>, ComponentHandle<?>> byClass = new IdentityHashMap<>();

  /** The handles of interfaces and abstract classes, of which no value is an instance by itself. */
  private final List<ComponentHandle<?>> supertypes = new ArrayList<>();

  public ComponentHandles(ThreadGuard guard, Storage storage, Schema schema, Writer writer) {
    this.guard = guard;
    this.storage = storage;
    this.schema = schema;
    this.writer = writer;
  }

  /** The handle of the component that a class stands for, which is declared now if it is new. */
  @SuppressWarnings("unchecked") // Each is filed under its own class, or that of its enum.
  public <T> ComponentHandle<T> of(Class<T> type) {
    guard.checkThread();
    ComponentHandle<?> handle = byClass.get(type);
    return (ComponentHandle<T>) (handle != null ? handle : add(type));
  }

  private ComponentHandle<?> add(Class<?> type) {
    Class<?> declared = Binding.declaredClass(type);
    if (declared != type) {
      return of(declared);
    }
    ComponentHandle<?> handle = create(type, false);
    byClass.put(type, handle);
    storage.undo.push(() -> byClass.remove(type));
    if (Modifier.isAbstract(type.getModifiers()) && !type.isEnum()) {
      supertypes.add(handle);
      storage.undo.push(() -> supertypes.remove(handle));
    }
    return handle;
  }

  /**
   * A new handle of the component that a class stands for.
   *
   * @param owner whether it may write the component even if that is read-only
   */
  public <T> ComponentHandle<T> create(Class<T> type, boolean owner) {
    return new ComponentHandle<>(guard, storage, writer, type, () -> schema.bind(type), owner);
  }

  /** The same for a named component. */
  public <T> ComponentHandle<T> create(String name, Class<T> type, boolean owner) {
    return new ComponentHandle<>(
        guard, storage, writer, type, () -> schema.bind(name, schema.bindingOf(name, type)), owner);
  }

  /** The names of the components that these classes stand for. */
  public List<String> namesOf(Class<?>[] types) {
    return Arrays.stream(types).map(type -> of(type).name()).toList();
  }

  /** The same for names, some of which may be those that components once had. */
  public List<String> currentNames(String[] names) {
    return Arrays.stream(names).map(schema.changes::currentName).toList();
  }

  /**
   * Refuses a filter that asks for a supertype while its values are components under their own
   * names.
   */
  public void checkMatchable(Filter filter) {
    for (int i = 0; i < supertypes.size(); i++) {
      ComponentHandle<?> handle = supertypes.get(i);
      Definition definition = handle.definition();
      if (definition.hasStore
          || !filter.with().contains(handle.folded)
          || storage.tables.holds(definition)) {
        continue;
      }
      byClass.values().stream()
          .filter(
              other ->
                  other != handle
                      && handle.javaClass.isAssignableFrom(other.javaClass)
                      && storage.tables.holds(other.definition()))
          .map(other -> other.javaClass.getSimpleName())
          .sorted()
          .findFirst()
          .ifPresent(
              subtype -> {
                throw WorldException.invalid(
                    "Cannot query %1$s: a %2$s is a component under its own class, so nothing would match. Query %2$s, or write it through world.store(%1$s.class), or hold it in a field of a record."
                        .formatted(handle.javaClass.getSimpleName(), subtype));
              });
    }
  }

  /** Checks typed values, and adds them to those that are checked already. */
  List<ComponentValue> check(List<Object> values, List<ComponentValue> checked) {
    for (Object value : values) {
      of(Bindings.present("a component", value).getClass()).check(value).addOnceTo(checked);
    }
    return checked;
  }
}
