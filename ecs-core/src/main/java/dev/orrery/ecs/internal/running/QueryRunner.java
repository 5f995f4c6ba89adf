package dev.orrery.ecs.internal.running;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.changes.BulkWrite;
import dev.orrery.ecs.internal.changes.Changes;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.RowHint;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.writes.Commands;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs callbacks over the matches of a query, as an open query and on as many threads as pays. */
public final class QueryRunner {

  private final ThreadGuard guard;
  private final Schema schema;
  private final RowHint worldsHint;
  private final Changes changes;
  private final Commands commands;
  private final Splitter splitter;

  public QueryRunner(
      ThreadGuard guard,
      Schema schema,
      RowHint hint,
      Changes changes,
      Commands commands,
      Splitter splitter) {
    this.guard = guard;
    this.schema = schema;
    this.worldsHint = hint;
    this.changes = changes;
    this.commands = commands;
    this.splitter = splitter;
  }

  /** Runs a callback over all matches, and returns the entity at which it asked to stop. */
  public @Nullable Entity loop(Selection selection, Loops.Shape shape, Object callback) {
    ComponentHandle<?> target = shape.mode() == Loops.Mode.UPDATE ? updated(selection) : null;
    for (int i = 0; i < selection.handles.size(); i++) {
      selection.handles.get(i).checkReadable();
    }
    Loops loops = selection.loopsFor(callback.getClass(), shape);
    if (selection.parallel == null || shape.mode() == Loops.Mode.FIND) {
      return visit(
          selection, table -> loop(selection, loops, callback, target, table, 0, table.size));
    }
    splitter.rows(
        selection.matches,
        target != null ? Set.of(target.folded) : Set.of(),
        (thread, table, from, to) -> loop(selection, loops, callback, target, table, from, to));
    return null;
  }

  private static ComponentHandle<?> updated(Selection selection) {
    ComponentHandle<?> target = selection.handles.get(0);
    target.checkWritable();
    if (!selection.matches.filter.with().contains(target.folded)) {
      throw WorldException.invalid(
          "Cannot update %s: it is optional. Put a required component first."
              .formatted(target.name()));
    }
    return target;
  }

  private @Nullable Entity loop(
      Selection selection,
      Loops loops,
      Object callback,
      @Nullable ComponentHandle<?> target,
      Table table,
      int from,
      int to) {
    @Nullable Column[] columns = new Column[selection.handles.size()];
    int missing = 0;
    for (int i = 0; i < columns.length; i++) {
      columns[i] = table.column(selection.handles.get(i).definition());
      missing |= columns[i] == null ? 1 << i : 0;
    }
    Loop loop = loops.get(missing);
    // Threads would fight over the one hint.
    RowHint hint = changes.isShared() ? new RowHint() : worldsHint;
    hint.table = table;
    if (target == null) {
      int row = loop.run(callback, table.ids, from, to, columns, null, hint);
      return row < 0 ? null : new Entity(table.ids[row]);
    }
    Column written = requireNonNull(columns[0]);
    int step = written.tracker == null ? to - from : BulkWrite.ROWS;
    for (int first = from; first < to; first += step) {
      int end = Math.min(to, first + step);
      BulkWrite write = changes.beginBulkWrite(first, end, true);
      try {
        write.add(written);
        loop.run(callback, table.ids, first, end, columns, target, hint);
      } finally {
        write.end();
      }
    }
    return null;
  }

  /**
   * Lends the matches' arrays in pieces, which are the same whoever is observing.
   *
   * @param whole whether a table that nobody follows may be lent in one piece
   */
  public void chunks(Selection selection, boolean whole, Consumer<ChunkCursor> callback) {
    Set<String> parallel = selection.parallel;
    if (parallel == null) {
      ChunkCursor cursor = new ChunkCursor(guard, schema, changes, 0, null);
      visit(
          selection,
          table -> {
            cursor.lend(table, 0, table.size, whole, callback);
            return null;
          });
      return;
    }
    parallel.forEach(name -> guard.checkWrite(name, name));
    @Nullable ChunkCursor[] cursors = new ChunkCursor[splitter.threads()];
    splitter.rows(
        selection.matches,
        parallel,
        (thread, table, from, to) -> {
          ChunkCursor cursor = cursors[thread];
          if (cursor == null) {
            cursor = new ChunkCursor(guard, schema, changes, thread, parallel);
            cursors[thread] = cursor;
          }
          cursor.lend(table, from, to, whole, callback);
        });
  }

  /** Visits the matching tables that have rows, until one gives an entity. */
  private @Nullable Entity visit(Selection selection, Function<Table, @Nullable Entity> visitor) {
    return commands.<@Nullable Entity>inQuery(
        () -> {
          List<Table> tables = selection.matches.tables();
          Entity found = null;
          for (int i = 0; found == null && i < tables.size(); i++) {
            found = tables.get(i).size == 0 ? null : visitor.apply(tables.get(i));
          }
          return found;
        });
  }
}
