package dev.orrery.ecs;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What a module may do to a world while it is installed, and only then. */
public final class Installation {
  private final World world;
  private final Engine engine;
  private final Map<Class<?>, Object> extensions;
  private boolean open = true;

  Installation(World world, Engine engine, Map<Class<?>, Object> extensions) {
    this.world = world;
    this.engine = engine;
    this.extensions = extensions;
  }

  /** The world, for adding systems, observers and resources. */
  public World getWorld() {
    return world;
  }

  /** Declares the component that a class stands for. */
  public <T> Declaration<T> declare(Class<T> type) {
    checkOpen();
    return new Declaration<>(
        this, engine, Store.of(engine, type, () -> engine.schema.bind(type), true));
  }

  /**
   * Declares a named component, whose values may also be scalars such as {@link Entity}. Only here
   * may a name start with {@code _}, which marks a built-in.
   */
  public <T> Declaration<T> declare(String name, Class<T> type) {
    checkOpen();
    Binding binding = Binding.of(type);
    engine.schema.admitBuiltIn(name, binding.type);
    return new Declaration<>(
        this, engine, Store.of(engine, type, () -> engine.schema.bind(name, binding), true));
  }

  /**
   * Calls back for every entity that is despawned, while it and its family can still be read. If
   * the callback throws, nothing is despawned.
   */
  public void onDespawn(Consumer<Entity> callback) {
    checkOpen();
    engine.families.despawnHooks.add(callback);
  }

  /**
   * Calls back at the start of each round of a flush, with what the observer would be told, if that
   * is anything. Observers hear of the callback's writes in that same round.
   */
  public void beforeDelivery(Observer observer, Consumer<List<Change>> callback) {
    checkOpen();
    observer.onAll(Observers.Phase.BEFORE_DELIVERY, callback);
  }

  /**
   * Tests a world that was filled from a snapshot, whose data has passed no {@link
   * Declaration#check} and may be forged. The check only reads, and refuses the snapshot by
   * throwing a {@link WorldException}.
   */
  public void checkRestored(Runnable check) {
    checkOpen();
    engine.restoreChecks.add(check);
  }

  /** Files the module's object for this world, which {@link World#extension} gives back. */
  public <T> void extend(Class<T> type, T extension) {
    checkOpen();
    if (extensions.putIfAbsent(type, extension) != null) {
      throw WorldException.conflict(
          "Cannot extend the world with " + type.getSimpleName() + " twice. Install one module.");
    }
  }

  void checkOpen() {
    if (!open) {
      throw new IllegalStateException("The world is built. Use an Installation only in install().");
    }
  }

  void close() {
    open = false;
  }
}
