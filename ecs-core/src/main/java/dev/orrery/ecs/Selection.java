package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A filter, the components that callbacks get, and the tables that match. It runs the loops. */
final class Selection {
  final Engine engine;
  final Filter filter;
  final List<Store<?>> stores;

  private final List<Table> tables = new ArrayList<>();
  private int epoch;
  private int seen;
  private @Nullable Table lastAsked;
  private boolean lastAnswer;
  private @Nullable List<Entity> sorted;
  private long sortedTurnover;

  private @Nullable Loops loops;
  private @Nullable Class<?> loopsCallback;
  private Loops.@Nullable Shape loopsShape;

  Selection(Engine engine, Filter filter, List<Store<?>> stores) {
    this.engine = engine;
    this.filter = filter;
    this.stores = stores;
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
    return new Selection(engine, Filter.ALL.andWith(names), List.of(stores));
  }

  /** The matching tables. They stay the same while a query is open. */
  List<Table> tables() {
    engine.guard.checkThread();
    Tables all = engine.storage.tables;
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
    return tables;
  }

  boolean matches(Table table) {
    if (table != lastAsked) {
      lastAsked = table;
      lastAnswer = filter.matches(table);
    }
    return lastAnswer;
  }

  /** The matches in id order. They are listed again only after one has come or gone. */
  List<Entity> sorted(Supplier<List<Entity>> list) {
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
  @Nullable Entity visit(Function<Table, @Nullable Entity> visitor) {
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

  /** Runs a callback over all matches, and returns the entity at which it asked to stop. */
  @Nullable Entity loop(Loops.Shape shape, Object callback) {
    engine.guard.checkThread();
    if (shape.mode() == Loops.Mode.UPDATE) {
      checkUpdatable(stores.get(0));
    }
    Loops variants = loopsFor(callback.getClass(), shape);
    @Nullable Column[] columns = new Column[stores.size()];
    return visit(table -> loop(table, variants, shape.mode(), callback, columns));
  }

  private void checkUpdatable(Store<?> target) {
    engine.guard.checkWritable();
    target.writable();
    if (!filter.with().contains(target.folded)) {
      throw WorldException.invalid(
          "Cannot update %s: it is optional. Put a required component first."
              .formatted(target.getName()));
    }
  }

  private Loops loopsFor(Class<?> callback, Loops.Shape shape) {
    if (loops == null || loopsCallback != callback || !shape.equals(loopsShape)) {
      loops = Loops.of(callback, shape, stores.stream().map(store -> store.binding).toList());
      loopsCallback = callback;
      loopsShape = shape;
    }
    return loops;
  }

  private @Nullable Entity loop(
      Table table, Loops variants, Loops.Mode mode, Object callback, @Nullable Column[] columns) {
    int missing = 0;
    for (int i = 0; i < columns.length; i++) {
      columns[i] = table.column(stores.get(i).definition());
      missing |= columns[i] == null ? 1 << i : 0;
    }
    if (mode != Loops.Mode.UPDATE) {
      int row = variants.get(missing, false).run(callback, table.ids, table.size, columns);
      return row < 0 ? null : new Entity(table.ids[row]);
    }
    Column target = requireNonNull(columns[0]);
    target.beforeSweep(table.size);
    Store<?> outer = target.updater;
    target.updater = stores.get(0);
    try {
      variants.get(missing, target.isTracked()).run(callback, table.ids, table.size, columns);
      return null;
    } finally {
      target.updater = outer;
    }
  }
}
