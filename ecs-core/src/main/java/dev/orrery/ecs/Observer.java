package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.access.ChangeView;
import dev.orrery.ecs.internal.changes.ChangeCollector;
import dev.orrery.ecs.internal.changes.ChangeSet;
import dev.orrery.ecs.internal.running.Observers;
import dev.orrery.ecs.internal.storage.Filter;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Describes an observer of a filter. Each {@code on…} method adds one to the world, which from then
 * on is told the net change of the matching entities at every flush, in id order.
 */
public final class Observer {
  private final Observers observers;
  private final Filter filter;
  private final @Nullable List<String> watched;
  private final String name;

  Observer(Observers observers, Filter filter) {
    this(
        observers,
        filter,
        filter.with().isEmpty() ? null : filter.with(),
        "observer of " + filter.with());
  }

  private Observer(
      Observers observers, Filter filter, @Nullable List<String> watched, String name) {
    this.observers = observers;
    this.filter = filter;
    this.watched = watched;
    this.name = name;
  }

  /** Watches these components, and not those that the filter requires (or all, if it has none). */
  public Observer watching(String... components) {
    return new Observer(observers, filter, Filter.fold(List.of(components)), name);
  }

  /** Gives it the name by which errors call it. */
  public Observer named(String name) {
    return new Observer(observers, filter, watched, name);
  }

  /** Calls back for each entity that has come to match. */
  public Registration onAdd(Consumer<Change> callback) {
    return on(EnumSet.of(Change.Kind.ADD), callback);
  }

  /** Calls back for each entity that still matches and whose watched components differ. */
  public Registration onChange(Consumer<Change> callback) {
    return on(EnumSet.of(Change.Kind.CHANGE), callback);
  }

  /** Calls back for adds and changes. */
  public Registration onAddOrChange(Consumer<Change> callback) {
    return on(EnumSet.of(Change.Kind.ADD, Change.Kind.CHANGE), callback);
  }

  /** Calls back for each entity that no longer matches, or has died. */
  public Registration onRemove(Consumer<Change> callback) {
    return on(EnumSet.of(Change.Kind.REMOVE), callback);
  }

  /** Calls back for adds, changes and removes. */
  public Registration onAny(Consumer<Change> callback) {
    return on(EnumSet.allOf(Change.Kind.class), callback);
  }

  /** Calls back once in each round of a flush, with all its changes of these kinds in id order. */
  public Registration onChanges(Set<Change.Kind> kinds, Consumer<List<Change>> callback) {
    return add(Observers.Phase.ROUND, Set.copyOf(kinds), new WholeRound(callback));
  }

  /**
   * Calls back once at the end of each flush that changed something, with the net change over all
   * its rounds. This is for keeping a copy of the world elsewhere: the callback may not write, it
   * misses nothing even when other observers fail, and current values are as in a {@link Capture},
   * so the death of an entity is a change of those that refer to it.
   */
  public Registration onFlush(Consumer<List<Change>> callback) {
    return onAll(Observers.Phase.END, callback);
  }

  /**
   * Like {@link #onFlush}, for a host's streams, which share the work of finding changes.
   *
   * @hidden
   */
  @Internal
  public ChangeView share(Set<Change.Kind> kinds, @Nullable List<String> shown) {
    return new ChangeView(
        observers.shared,
        new ChangeCollector.Interest(filter, watched, EnumSet.allOf(Change.Kind.class), true),
        kinds,
        shown);
  }

  Registration onAll(Observers.Phase phase, Consumer<List<Change>> callback) {
    return add(phase, EnumSet.allOf(Change.Kind.class), new WholeRound(callback));
  }

  private Registration on(Set<Change.Kind> kinds, Consumer<Change> callback) {
    return add(
        Observers.Phase.ROUND,
        kinds,
        (changes, index) -> callback.accept(new Change(changes, index)));
  }

  Registration add(Observers.Phase phase, Set<Change.Kind> kinds, Observers.Callback callback) {
    boolean followsDeaths = phase == Observers.Phase.END;
    return observers.add(
        phase, name, new ChangeCollector.Interest(filter, watched, kinds, followsDeaths), callback);
  }

  /** Hands all changes of a round to a callback, as one list. */
  private record WholeRound(Consumer<List<Change>> callback) implements Observers.Callback {
    @Override
    public void accept(ChangeSet changes, int index) {
      callback.accept(List.copyOf(Change.listOf(changes)));
    }

    @Override
    public boolean takesAll() {
      return true;
    }
  }
}
