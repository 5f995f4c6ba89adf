package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.access.MemberSearch;
import dev.orrery.ecs.internal.running.Loops;
import dev.orrery.ecs.internal.running.Observers;
import dev.orrery.ecs.internal.running.QueryRunner;
import dev.orrery.ecs.internal.running.Selection;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.EntityList;
import dev.orrery.ecs.internal.writes.ComponentHandles;
import dev.orrery.ecs.internal.writes.OutOfLine;
import dev.orrery.ecs.internal.writes.Writer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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
    permits Group, Query1, Query2, Query3, Query4, View {
  /** The parts of a world that its queries use. */
  record Services(
      ThreadGuard guard,
      ComponentHandles handles,
      Writer writer,
      QueryRunner runner,
      Observers observers) {}

  private static final Set<Change.Kind> ADDED_OR_CHANGED =
      Set.of(Change.Kind.ADD, Change.Kind.CHANGE);

  final Services services;
  final Selection selection;

  Query(Services services, Selection selection) {
    this.services = services;
    this.selection = selection;
  }

  abstract Q over(Selection other);

  /** Only entities that also have all of these. */
  public final Q with(Class<?>... components) {
    return filtered(filter().andWith(names(components)));
  }

  /** Only entities that also have all of these. A name that is not known yet matches nothing. */
  public final Q with(String... components) {
    return filtered(filter().andWith(names(components)));
  }

  /** Only entities that also have at least one of these. It asks for no hidden ones. */
  public final Q withAny(Class<?>... components) {
    return filtered(filter().andWithAny(names(components)));
  }

  /** Only entities that also have at least one of these. It asks for no hidden ones. */
  public final Q withAny(String... components) {
    return filtered(filter().andWithAny(names(components)));
  }

  /** Only entities that have none of these. */
  public final Q without(Class<?>... components) {
    return filtered(filter().andWithout(names(components)));
  }

  /** Only entities that have none of these. */
  public final Q without(String... components) {
    return filtered(filter().andWithout(names(components)));
  }

  /** Also entities that these hidden components would leave out. */
  public final Q including(Class<?>... hidden) {
    return filtered(filter().andIncluding(names(hidden)));
  }

  /** Also entities that these hidden components would leave out. */
  public final Q including(String... hidden) {
    return filtered(filter().andIncluding(names(hidden)));
  }

  /** Also entities that any hidden component would leave out. */
  public final Q includingHidden() {
    return filtered(filter().andIncludingHidden());
  }

  /** Also entities that lack these; callbacks get null for them. */
  public final Q optional(Class<?>... components) {
    return filtered(filter().optional(names(components)));
  }

  /** Also entities that lack these; callbacks get null for them. */
  public final Q optional(String... components) {
    return filtered(filter().optional(names(components)));
  }

  /**
   * Only entities that have all of these, of which at least one was added or has got another value
   * since the running system last ran. The system does not hear of values that it has written
   * itself, and in its first run all count. Such a query works only in a system.
   */
  public final Q changed(Class<?>... components) {
    return over(selection.changed(ADDED_OR_CHANGED, names(components)));
  }

  /** See {@link #changed(Class...)}. */
  public final Q changed(String... components) {
    return over(selection.changed(ADDED_OR_CHANGED, names(components)));
  }

  /**
   * Like {@link #changed(Class...)}, for entities that have gained one of these or were spawned.
   */
  public final Q added(Class<?>... components) {
    return over(selection.changed(Set.of(Change.Kind.ADD), names(components)));
  }

  /** See {@link #added(Class...)}. */
  public final Q added(String... components) {
    return over(selection.changed(Set.of(Change.Kind.ADD), names(components)));
  }

  /**
   * Only entities that have lost one of these since the running system last ran. {@link
   * World#removed} also gives those that have died.
   */
  public final Q removed(Class<?>... components) {
    return over(selection.changed(Set.of(Change.Kind.REMOVE), names(components)));
  }

  /** See {@link #removed(Class...)}. */
  public final Q removed(String... components) {
    return over(selection.changed(Set.of(Change.Kind.REMOVE), names(components)));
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
    return over(selection.parallel(names(written)));
  }

  /** The number of matches. It costs in proportion to the tables, not the entities. */
  public final int count() {
    Matches matches = matches();
    return selection.followsChanges() ? selection.ids().length : matches.count();
  }

  /** Whether the entity is alive and matches. */
  public final boolean contains(Entity entity) {
    return matches().contains(entity.id()) && selection.passes(entity.id());
  }

  /**
   * Whether a match is at a location.
   *
   * @hidden
   */
  @Internal
  public final boolean isMatchAt(long location) {
    return selection.matches.isMatchAt(location);
  }

  /**
   * A new list of the matches, which follows the world.
   *
   * @hidden
   */
  @Internal
  public final MemberSearch newMemberSearch() {
    return new MemberSearch(matches());
  }

  /** An immutable list of the matches now, in id order. */
  public final List<Entity> toList() {
    Matches matches = matches();
    return selection.followsChanges() ? new EntityList(selection.ids()) : matches.sorted();
  }

  /**
   * The ids of the matches now, in order, in a new array.
   *
   * @hidden
   */
  @Internal
  public final long[] toIds() {
    matches();
    return selection.ids();
  }

  /**
   * The first {@code limit} matches whose id is above {@code afterId}, in id order. Paging through
   * all of them takes linear time, even if the world changes between pages.
   */
  public final List<Entity> page(long afterId, int limit) {
    if (limit < 0) {
      throw WorldException.invalid(
          "Cannot list " + limit + " entities: the limit must be 0 or more.");
    }
    return new EntityList(
        selection.followsChanges()
            ? Arrays.stream(toIds()).filter(id -> id > afterId).limit(limit).toArray()
            : matches().page(afterId, limit));
  }

  /** Goes through {@link #toList}. This opens no query, so the loop may change anything. */
  @Override
  public final Iterator<Entity> iterator() {
    return toList().iterator();
  }

  /** Lends the matches' arrays, a run of entities at a time. */
  public final void chunks(Consumer<Chunk> callback) {
    services.runner.chunks(selection, false, cursor -> callback.accept(new Chunk(cursor)));
  }

  /**
   * The same in runs that are as long as they can be, and so depend on who is observing.
   *
   * @hidden
   */
  @Internal
  public final void longChunks(Consumer<Chunk> callback) {
    services.runner.chunks(selection, true, cursor -> callback.accept(new Chunk(cursor)));
  }

  /**
   * Despawns all matches, and all that dies with them. That is faster than one by one where no
   * observer or module must hear of each. In a system or an open query these are commands.
   */
  public final void despawnAll() {
    if (selection.followsChanges()) {
      toList().forEach(entity -> OutOfLine.CALLS.despawn(services.writer, entity.id()));
    } else {
      services.writer.despawnAll(selection.matches);
    }
  }

  /** Begins an observer of this filter. */
  public final Observer observe() {
    return new Observer(services.observers, lastingFilter("observe"));
  }

  final @Nullable Entity loop(Loops.Shape shape, Object callback) {
    services.handles.checkMatchable(filter());
    return services.runner.loop(selection, shape, callback);
  }

  private Filter filter() {
    return selection.matches.filter;
  }

  /** Its filter, for a use that knows of no running system. */
  final Filter lastingFilter(String operation) {
    if (selection.followsChanges()) {
      throw WorldException.invalid(
          "Cannot %s a query that has changed, added or removed. Leave that out."
              .formatted(operation));
    }
    return filter();
  }

  final boolean belongsTo(Services world) {
    return services.guard == world.guard;
  }

  private Matches matches() {
    services.guard.checkThread();
    services.handles.checkMatchable(filter());
    return selection.matches;
  }

  private Q filtered(Filter filter) {
    return over(selection.filtered(filter));
  }

  private List<String> names(String[] components) {
    return services.handles.currentNames(components);
  }

  private List<String> names(Class<?>[] components) {
    return services.handles.namesOf(components);
  }
}
