package dev.orrery.ecs;

import dev.orrery.ecs.internal.changes.ChangeSet;
import dev.orrery.ecs.internal.running.Observers;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An {@link Observer} of one component, whose callbacks get its values. */
public final class ValueObserver<T> {
  /** Is told of a change. */
  public interface OnChange<T> {
    /** Gets the value now, and the one last told. */
    void accept(Entity entity, T value, T old);
  }

  /** Is told of an add or a change. */
  public interface OnAddOrChange<T> {
    /** Gets the value now, and the one last told: null for an add. */
    void accept(Entity entity, T value, @Nullable T old);
  }

  private final Store<T> store;
  private final Query1<T> query;
  private final String name;

  ValueObserver(Store<T> store, Query1<T> query, String name) {
    this.store = store;
    this.query = query;
    this.name = name;
  }

  /** Only entities that also have these. */
  public ValueObserver<T> with(Class<?>... components) {
    return new ValueObserver<>(store, query.with(components), name);
  }

  /** Only entities that have none of these. */
  public ValueObserver<T> without(Class<?>... components) {
    return new ValueObserver<>(store, query.without(components), name);
  }

  /** Gives it the name by which errors call it. */
  public ValueObserver<T> named(String name) {
    return new ValueObserver<>(store, query, name);
  }

  /** Calls back with the value of each entity that has come to match. */
  public Registration onAdd(BiConsumer<Entity, T> callback) {
    return on(
        Set.of(Change.Kind.ADD),
        (changes, i) -> callback.accept(entity(changes, i), current(changes, i)));
  }

  /** Calls back for each entity whose value differs from the one last told. */
  public Registration onChange(OnChange<T> callback) {
    return on(
        Set.of(Change.Kind.CHANGE),
        (changes, i) -> callback.accept(entity(changes, i), current(changes, i), old(changes, i)));
  }

  /** Calls back for adds and changes. */
  public Registration onAddOrChange(OnAddOrChange<T> callback) {
    return on(
        Set.of(Change.Kind.ADD, Change.Kind.CHANGE),
        (changes, i) -> callback.accept(entity(changes, i), current(changes, i), old(changes, i)));
  }

  /** Calls back with the value last told of each entity that no longer matches, or has died. */
  public Registration onRemove(BiConsumer<Entity, T> callback) {
    return on(
        Set.of(Change.Kind.REMOVE),
        (changes, i) -> callback.accept(entity(changes, i), old(changes, i)));
  }

  private Registration on(Set<Change.Kind> kinds, Observers.Callback callback) {
    return query
        .observe()
        .watching(store.getName())
        .named(name)
        .add(Observers.Phase.ROUND, kinds, callback);
  }

  private static Entity entity(ChangeSet changes, int index) {
    return new Entity(changes.id(index));
  }

  @SuppressWarnings("NullAway") // Only a bare Entity component can be there and be null.
  private T current(ChangeSet changes, int index) {
    return store.handle.decode(changes.shape(index).current(), changes.currentRow(index));
  }

  @SuppressWarnings("NullAway") // The same; and for an add, the callback expects null.
  private T old(ChangeSet changes, int index) {
    return store.handle.decode(changes.shape(index).old(), changes.oldRow(index));
  }
}
