package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.collections.Ids;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.threads.SystemAccess;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a query selects: the entities that match, and the components that callbacks get. */
public final class Selection {
  /** A demand that one of these components has changed in one of these ways. */
  private record ChangeTerm(Set<Change.Kind> kinds, List<String> components) {
    long[] ids(ChangeFilters filters) {
      return components.size() == 1
          ? filters.of(components.get(0)).find(kinds)
          : components.stream()
              .flatMapToLong(name -> Arrays.stream(filters.of(name).find(kinds)))
              .distinct()
              .toArray();
    }
  }

  /** The rows of a table from {@code from} to before {@code to}. */
  record Run(Table table, int from, int to) {}

  private record LastLoops(Class<?> callback, Loops.Shape shape, Loops loops) {}

  public final Matches matches;
  final Signature signature;

  /** For a parallel query, the components that its chunks may write; otherwise null. */
  final @Nullable Set<String> parallel;

  private final Storage storage;
  private final ChangeFilters filters;
  private final List<ChangeTerm> terms;

  // Racy on purpose: whatever a thread finds here is true.
  private @Nullable LastLoops last;

  private Selection(
      Storage storage,
      ChangeFilters filters,
      Filter filter,
      List<ChangeTerm> terms,
      Signature signature,
      @Nullable Set<String> parallel) {
    this.storage = storage;
    this.filters = filters;
    this.matches = new Matches(storage, filter);
    this.terms = terms;
    this.signature = signature;
    this.parallel = parallel;
  }

  /** The entities that have all components which the callbacks must get. */
  public static Selection of(Storage storage, ChangeFilters filters, Signature signature) {
    for (ComponentHandle<?> handle : signature.read()) {
      if (!handle.belongsTo(storage)) {
        throw WorldException.invalid(
            "Cannot query " + handle.name() + " by a handle of another world. Use world.store.");
      }
    }
    return new Selection(
        storage, filters, Filter.ALL.andWith(signature.required()), List.of(), signature, null);
  }

  public Selection filtered(Filter filter) {
    return new Selection(storage, filters, filter, terms, signature, parallel);
  }

  /** This selection split over threads, whose chunks may write these components. */
  public Selection parallel(List<String> written) {
    return new Selection(
        storage, filters, matches.filter, terms, signature, SystemAccess.union(Set.of(), written));
  }

  /** This selection, whose callbacks may set these components too. */
  public Selection writing(List<ComponentHandle<?>> written) {
    return new Selection(
        storage, filters, matches.filter, terms, signature.andWritten(written), parallel);
  }

  /**
   * Only the entities of which one of these components has changed so since the system last ran.
   */
  public Selection changed(Set<Change.Kind> kinds, List<String> components) {
    if (components.isEmpty()) {
      throw WorldException.invalid("Cannot filter by the changes of nothing. Name a component.");
    }
    Filter filter =
        kinds.contains(Change.Kind.REMOVE) ? matches.filter : matches.filter.andWith(components);
    List<ChangeTerm> more =
        Stream.concat(
                terms.stream(),
                Stream.of(new ChangeTerm(EnumSet.copyOf(kinds), Filter.fold(components))))
            .toList();
    return new Selection(storage, filters, filter, more, signature, parallel);
  }

  /** Whether it has a change filter, and so is only some of its {@link #matches}. */
  public boolean followsChanges() {
    return !terms.isEmpty();
  }

  /** Whether an entity passes the change filters. */
  public boolean passes(long id) {
    for (ChangeTerm term : terms) {
      if (term.components.stream()
          .map(name -> filters.of(name).get(id))
          .noneMatch(kind -> kind != null && term.kinds.contains(kind))) {
        return false;
      }
    }
    return true;
  }

  /** The ids of the selected entities, in order. */
  public long[] ids() {
    if (terms.isEmpty()) {
      return matches.ids();
    }
    return Arrays.stream(changedIds()).filter(matches::contains).sorted().toArray();
  }

  /** Those who pass the change filters, whether or not they match or live, in no order. */
  private long[] changedIds() {
    long[] ids = terms.get(0).ids(filters);
    for (ChangeTerm term : terms.subList(1, terms.size())) {
      long[] others = term.ids(filters);
      Ids.sort(others);
      ids = Arrays.stream(ids).filter(id -> Arrays.binarySearch(others, id) >= 0).toArray();
    }
    return ids;
  }

  /** Their locations in order. Those of the dead come first, and lie in no table. */
  private long[] changedLocations() {
    long[] found = changedIds();
    for (int i = 0; i < found.length; i++) {
      found[i] = storage.locations.get(found[i]);
    }
    Arrays.sort(found);
    return found;
  }

  /** The rows of the selected entities, in the order of iteration. */
  List<Run> runs() {
    List<Table> tables = matches.tables();
    List<Run> runs = new ArrayList<>(tables.size());
    long[] locations = terms.isEmpty() ? null : changedLocations();
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(i);
      if (locations != null) {
        addRuns(table, locations, runs);
      } else if (table.size > 0) {
        runs.add(new Run(table, 0, table.size));
      }
    }
    return runs;
  }

  private static void addRuns(Table table, long[] locations, List<Run> runs) {
    int found = Arrays.binarySearch(locations, Locations.pack(table, 0));
    for (int at = found < 0 ? ~found : found;
        at < locations.length && Locations.table(locations[at]) == table.number; ) {
      int from = Locations.row(locations[at++]);
      int to = from + 1;
      for (; at < locations.length && locations[at] == Locations.pack(table, to); at++) {
        to++;
      }
      runs.add(new Run(table, from, to));
    }
  }

  Loops loopsFor(Class<?> callback, Loops.Shape shape) {
    LastLoops known = last;
    if (known == null || known.callback != callback || !shape.equals(known.shape)) {
      known = new LastLoops(callback, shape, Loops.of(callback, shape, signature));
      last = known;
    }
    return known.loops;
  }
}
