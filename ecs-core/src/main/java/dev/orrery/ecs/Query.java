package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The live set of entities that match a filter. A query is immutable: each narrowing method returns
 * a new one. It remembers its tables, so make it once and keep it.
 *
 * <p>While a callback runs, the query is open: spawning, despawning, adding and removing are
 * commands, so every entity that matched at the start is visited exactly once. The order is not
 * promised, but is the same for the same history.
 *
 * @param <Q> the query's own class
 */
public abstract sealed class Query<Q extends Query<Q>> implements Iterable<Entity>
    permits Group, Query1, Query2, Query3, Query4 {
  final Selection selection;

  Query(Selection selection) {
    this.selection = selection;
  }

  abstract Q over(Selection other);

  /** Only entities that also have all of these. */
  public final Q with(Class<?>... components) {
    return filtered(selection.filter.andWith(names(components)));
  }

  /** Only entities that also have all of these. A name that is not known yet matches nothing. */
  public final Q with(String... components) {
    return filtered(selection.filter.andWith(List.of(components)));
  }

  /** Only entities that also have at least one of these. It asks for no hidden ones. */
  public final Q withAny(Class<?>... components) {
    return filtered(selection.filter.andWithAny(names(components)));
  }

  /** Only entities that also have at least one of these. It asks for no hidden ones. */
  public final Q withAny(String... components) {
    return filtered(selection.filter.andWithAny(List.of(components)));
  }

  /** Only entities that have none of these. */
  public final Q without(Class<?>... components) {
    return filtered(selection.filter.andWithout(names(components)));
  }

  /** Only entities that have none of these. */
  public final Q without(String... components) {
    return filtered(selection.filter.andWithout(List.of(components)));
  }

  /** Also entities that these hidden components would leave out. */
  public final Q including(Class<?>... hidden) {
    return filtered(selection.filter.andIncluding(names(hidden)));
  }

  /** Also entities that these hidden components would leave out. */
  public final Q including(String... hidden) {
    return filtered(selection.filter.andIncluding(List.of(hidden)));
  }

  /** Also entities that any hidden component would leave out. */
  public final Q includingHidden() {
    return filtered(selection.filter.andIncludingHidden());
  }

  /** Also entities that lack these; callbacks get null for them. */
  public final Q optional(Class<?>... components) {
    return filtered(selection.filter.optional(names(components)));
  }

  /** Also entities that lack these; callbacks get null for them. */
  public final Q optional(String... components) {
    return filtered(selection.filter.optional(List.of(components)));
  }

  /**
   * This query with {@code each}, {@code update} and {@code chunks} split over the world's threads,
   * whenever they take long enough to gain by it. The outcome is the same on any number of threads,
   * even if a callback throws.
   *
   * <p>A callback may read the world, apart from the components that the query is writing. Its
   * calls of {@code set}, {@code patch}, {@code remove}, {@code despawn}, {@code emit} and {@code
   * defer} are made after the last callback, in the order of iteration, so their arguments must not
   * change meanwhile. It spawns through {@link World#defer}. What it touches outside the world must
   * be safe for several threads.
   *
   * @param written the components whose arrays {@link #chunks} may write
   */
  public final Q parallel(String... written) {
    Set<String> names = Access.union(Set.of(), List.of(written));
    return over(new Selection(selection.engine, selection.filter, selection.stores, names));
  }

  /** The number of matches. It costs in proportion to the tables, not the entities. */
  public final int count() {
    int count = 0;
    for (Table table : selection.tables()) {
      count += table.size;
    }
    return count;
  }

  /** Whether the entity is alive and matches. */
  public final boolean contains(Entity entity) {
    selection.engine.guard.checkThread();
    return isMatchAt(selection.engine.storage.locations.get(entity.id()));
  }

  /**
   * Whether a match is at a location that {@link World#locate} gave.
   *
   * @hidden
   */
  @Internal
  public final boolean isMatchAt(long location) {
    return location != Locations.NOWHERE
        && selection.matches(selection.engine.storage.tables.at(location));
  }

  /** An immutable list of the matches now, in id order. */
  public final List<Entity> toList() {
    return selection.sorted(() -> page(0, Integer.MAX_VALUE));
  }

  /** The first {@code limit} matches whose id is above {@code afterId}, in id order. */
  public final List<Entity> page(long afterId, int limit) {
    if (limit < 0) {
      throw WorldException.invalid(
          "Cannot list " + limit + " entities: the limit must be 0 or more.");
    }
    LongList least = new LongList();
    long bound = limit == 0 ? 0 : Long.MAX_VALUE;
    for (Table table : selection.tables()) {
      for (int row = 0; row < table.size; row++) {
        long id = table.ids[row];
        if (id > afterId && id < bound) {
          least.add(id);
          if (least.size() == 2L * limit) {
            least.keepLeast(limit);
            bound = least.get(limit - 1);
          }
        }
      }
    }
    least.keepLeast(limit);
    return new EntityList(least.toArray());
  }

  /** Goes through {@link #toList}. This opens no query, so the loop may change anything. */
  @Override
  public final Iterator<Entity> iterator() {
    return toList().iterator();
  }

  /** Lends the matches' arrays, a run of entities at a time. */
  public final void chunks(Consumer<Chunk> callback) {
    selection.chunks(callback, false);
  }

  /**
   * The same in runs that are as long as they can be, and so depend on who is observing.
   *
   * @hidden
   */
  @Internal
  public final void longChunks(Consumer<Chunk> callback) {
    selection.chunks(callback, true);
  }

  /**
   * Despawns all matches, and all that dies with them. That is much faster than one by one where no
   * observer or module must hear of each. In a system or an open query these are commands, and as
   * slow as any; {@link World#immediately} avoids that.
   */
  public final void despawnAll() {
    Lane split = selection.engine.guard.postponing();
    if (split != null) {
      split.postpone(this::despawnAll);
      return;
    }
    selection.engine.guard.checkCommands();
    selection.engine.families.despawnAll(this);
  }

  /** Begins an observer of this filter. */
  public final Observer observe() {
    return new Observer(selection.engine, selection.filter);
  }

  private Q filtered(Filter filter) {
    return over(new Selection(selection.engine, filter, selection.stores, selection.parallel));
  }

  private List<String> names(Class<?>[] components) {
    return Arrays.stream(components).map(type -> selection.engine.store(type).getName()).toList();
  }
}
