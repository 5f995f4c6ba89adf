package dev.orrery.ecs;

import dev.orrery.ecs.internal.writes.ComponentHandle;
import dev.orrery.ecs.internal.writes.OutOfLine;
import dev.orrery.ecs.internal.writes.StoreGenerator;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/** A typed handle of one component in one world. Make it once, and keep it. */
public abstract class Store<T> {

  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  final ComponentHandle<T> handle;

  Store(ComponentHandle<T> handle) {
    this.handle = handle;
  }

  /** The one store of a handle. Threads that race here make equally good ones. */
  @SuppressWarnings("unchecked") // It is made for T.
  static <T> Store<T> of(ComponentHandle<T> handle) {
    Object store = handle.facade;
    if (store == null) {
      Constructor<?> constructor = handle.binding.storeConstructor;
      if (constructor == null) {
        constructor = StoreGenerator.generate(LOOKUP, handle.binding);
        handle.binding.storeConstructor = constructor;
      }
      try {
        store = constructor.newInstance(handle);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("Cannot make a store of " + handle.javaClass, e);
      }
      handle.facade = store;
    }
    return (Store<T>) store;
  }

  /** The component's name. */
  public final String getName() {
    return handle.name();
  }

  /** Whether the entity is alive and has the component. */
  public final boolean contains(Entity entity) {
    return handle.contains(entity.id());
  }

  /**
   * The entity's value.
   *
   * @throws WorldException if the entity is dead or has none
   */
  public abstract T get(Entity entity);

  /**
   * The entity's value, or null if it has none.
   *
   * @throws WorldException if the entity is dead
   */
  public abstract @Nullable T getOrNull(Entity entity);

  /** The entity's value, or null if it has none or is dead. */
  public abstract @Nullable T find(Entity entity);

  /** Adds or replaces the entity's value. In a system or an open query, adding is a command. */
  public abstract void set(Entity entity, T value);

  /** Removes the component, if it is there. In a system or an open query this is a command. */
  public final void remove(Entity entity) {
    OutOfLine.CALLS.remove(handle, entity.id());
  }
}
