package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A filter, the components that callbacks get, and the tables that match. It runs the loops. */
final class Selection {
  final Engine engine;
  final Filter filter;
  final List<Store<?>> stores;

  /** For a parallel query, the components that its chunks may write; otherwise null. */
  final @Nullable Set<String> parallel;

  private final List<Table> tables = new ArrayList<>();
  private int epoch;
  private int seen;
  private @Nullable List<Entity> sorted;
  private long sortedTurnover;

  /** Written last, so that a thread that finds it current may read the tables without a lock. */
  private volatile long version;

  // Racy on purpose: whatever a thread finds here is true.
  private @Nullable Table lastMatch;
  private @Nullable Table lastMismatch;
  private @Nullable LastLoops last;

  private record LastLoops(Class<?> callback, Loops.Shape shape, Loops loops) {}

  Selection(Engine engine, Filter filter, List<Store<?>> stores, @Nullable Set<String> parallel) {
    this.engine = engine;
    this.filter = filter;
    this.stores = stores;
    this.parallel = parallel;
  }

  static Selection of(Engine engine, Store<?>... stores) {
    List<String> names = new ArrayList<>();
    for (Store<?> store : stores) {
      if (!store.belongsTo(engine)) {
        throw WorldException.invalid(
            "Cannot query " + store.getName() + " by a handle of another world. Use world.store.");
      }
      names.add(store.getName());
    }
    return new Selection(engine, Filter.ALL.andWith(names), List.of(stores), null);
  }

  /** The matching tables. They stay the same while a query is open. */
  List<Table> tables() {
    engine.guard.checkThread();
    Tables all = engine.storage.tables;
    if (version != all.version()) {
      catchUp(all);
    }
    return tables;
  }

  private synchronized void catchUp(Tables all) {
    if (epoch != all.epoch) {
      epoch = all.epoch;
      tables.clear();
      sorted = null;
      seen = 0;
    }
    for (; seen < all.all.size(); seen++) {
      if (filter.matches(all.all.get(seen))) {
        tables.add(all.all.get(seen));
      }
    }
    version = all.version();
  }

  boolean matches(Table table) {
    if (table == lastMatch) {
      return true;
    }
    if (table != lastMismatch && filter.matches(table)) {
      lastMatch = table;
      return true;
    }
    if (table != lastMismatch) {
      lastMismatch = table;
    }
    return false;
  }

  /** The matches in id order. They are listed again only after one has come or gone. */
  synchronized List<Entity> sorted(Supplier<List<Entity>> list) {
    List<Table> matching = tables();
    long turnover = 0;
    for (int i = 0; i < matching.size(); i++) {
      turnover += matching.get(i).turnover();
    }
    if (sorted == null || turnover != sortedTurnover) {
      sorted = list.get();
      sortedTurnover = turnover;
    }
    return sorted;
  }

  /** Visits the matching tables that have rows, as an open query, until one gives an entity. */
  private @Nullable Entity visit(Function<Table, @Nullable Entity> visitor) {
    boolean completed = false;
    engine.commands.openQuery();
    try {
      List<Table> matching = tables();
      Entity found = null;
      for (int i = 0; found == null && i < matching.size(); i++) {
        found = matching.get(i).size == 0 ? null : visitor.apply(matching.get(i));
      }
      completed = true;
      return found;
    } finally {
      engine.commands.closeQuery(completed);
    }
  }

  /** Visits all rows as an open query, on as many threads as pays. */
  private void split(Set<String> written, QuerySplit.Visitor visitor) {
    boolean completed = false;
    engine.commands.openQuery();
    try {
      QuerySplit.run(engine, tables(), written, visitor);
      completed = true;
    } finally {
      engine.commands.closeQuery(completed);
    }
  }

  void chunks(Consumer<Chunk> callback, boolean whole) {
    if (parallel == null) {
      Chunk chunk = new Chunk(engine, 0, null);
      visit(
          table -> {
            chunk.lend(table, 0, table.size, whole, callback);
            return null;
          });
      return;
    }
    parallel.forEach(name -> engine.guard.checkWrite(name, name));
    @Nullable Chunk[] chunks = new Chunk[engine.crew.threads];
    split(
        parallel,
        (thread, table, from, to) -> {
          Chunk chunk = chunks[thread];
          if (chunk == null) {
            chunk = new Chunk(engine, thread, parallel);
            chunks[thread] = chunk;
          }
          chunk.lend(table, from, to, whole, callback);
        });
  }

  /** Runs a callback over all matches, and returns the entity at which it asked to stop. */
  @Nullable Entity loop(Loops.Shape shape, Object callback) {
    boolean updates = shape.mode() == Loops.Mode.UPDATE;
    if (updates) {
      checkUpdatable(stores.get(0));
    }
    for (int i = 0; i < stores.size(); i++) {
      stores.get(i).checkReadable();
    }
    Loops variants = loopsFor(callback.getClass(), shape);
    if (parallel == null || shape.mode() == Loops.Mode.FIND) {
      return visit(table -> loop(table, 0, table.size, variants, updates, callback));
    }
    split(
        updates ? Set.of(stores.get(0).folded) : Set.of(),
        (thread, table, from, to) -> loop(table, from, to, variants, updates, callback));
    return null;
  }

  private void checkUpdatable(Store<?> target) {
    target.writable();
    if (!filter.with().contains(target.folded)) {
      throw WorldException.invalid(
          "Cannot update %s: it is optional. Put a required component first."
              .formatted(target.getName()));
    }
  }

  private Loops loopsFor(Class<?> callback, Loops.Shape shape) {
    LastLoops known = last;
    if (known == null || known.callback != callback || !shape.equals(known.shape)) {
      List<Binding> bindings = stores.stream().map(store -> store.binding).toList();
      known = new LastLoops(callback, shape, Loops.of(callback, shape, bindings));
      last = known;
    }
    return known.loops;
  }

  private @Nullable Entity loop(
      Table table, int from, int to, Loops variants, boolean updates, Object callback) {
    @Nullable Column[] columns = new Column[stores.size()];
    int missing = 0;
    for (int i = 0; i < columns.length; i++) {
      columns[i] = table.column(stores.get(i).definition());
      missing |= columns[i] == null ? 1 << i : 0;
    }
    boolean tracked = false;
    if (updates) {
      Column target = requireNonNull(columns[0]);
      target.beforeSweep(to - from);
      tracked = target.isTracked();
    }
    Store<?> target = updates ? stores.get(0) : null;
    int row = variants.get(missing, tracked).run(callback, table.ids, from, to, columns, target);
    return row < 0 ? null : new Entity(table.ids[row]);
  }
}
