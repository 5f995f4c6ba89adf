package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binder;
import dev.orrery.ecs.internal.values.Binding;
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
        guard, storage, writer, type, () -> schema.bind(name, Binding.of(type)), owner);
  }

  /** The names of the components that these classes stand for. */
  public List<String> namesOf(Class<?>[] types) {
    return Arrays.stream(types).map(type -> of(type).name()).toList();
  }

  /** Checks typed values, and adds them to those that are checked already. */
  List<ComponentValue> check(List<Object> values, List<ComponentValue> checked) {
    for (Object value : values) {
      of(Binder.present("a component", value).getClass()).check(value).addOnceTo(checked);
    }
    return checked;
  }
}
