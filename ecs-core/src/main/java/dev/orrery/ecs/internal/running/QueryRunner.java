package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.changes.BulkWrite;
import dev.orrery.ecs.internal.changes.Changes;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.RowHint;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.writes.CommandApplier;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs callbacks over the matches of a query, as an open query and on as many threads as pays. */
public final class QueryRunner {

  private final ThreadGuard guard;
  private final Schema schema;
  private final RowHint worldsHint;
  private final Changes changes;
  private final CommandApplier commands;
  private final Splitter splitter;

  public QueryRunner(
      ThreadGuard guard,
      Schema schema,
      RowHint hint,
      Changes changes,
      CommandApplier commands,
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
    Signature signature = selection.signature;
    List<ComponentHandle<?>> written =
        shape.mode() == Loops.Mode.UPDATE
            ? updated(selection)
            : shape.mode() == Loops.Mode.SET ? signature.written() : List.of();
    for (int i = 0; i < written.size(); i++) {
      written.get(i).checkWritable();
    }
    for (int i = 0; i < signature.read().size(); i++) {
      signature.read().get(i).checkReadable();
    }
    Loops loops = selection.loopsFor(callback.getClass(), shape);
    if (selection.parallel == null || shape.mode() == Loops.Mode.FIND) {
      return visit(selection, new Pass(signature, loops, callback, written)::over);
    }
    splitter.rows(
        selection,
        written.stream().map(handle -> handle.folded).collect(Collectors.toSet()),
        (thread, run) -> new Pass(signature, loops, callback, written).over(run));
    return null;
  }

  private static List<ComponentHandle<?>> updated(Selection selection) {
    ComponentHandle<?> target = selection.signature.read().get(0);
    if (!selection.matches.filter.with().contains(target.folded)) {
      throw WorldException.invalid(
          "Cannot update %s: it is optional. Put a required component first."
              .formatted(target.name()));
    }
    return List.of(target);
  }

  /**
   * One thread's way through rows. What it has looked up for a table serves all runs that follow
   * there.
   */
  private final class Pass {
    private final List<ComponentHandle<?>> read;
    private final List<ComponentHandle<?>> written;
    private final Loops loops;
    private final Object callback;

    /** Threads would fight over the world's one hint. */
    private final RowHint hint = changes.isShared() ? new RowHint() : worldsHint;

    private final @Nullable Column[] columns;
    private @Nullable Targets targets;
    private long missing;

    Pass(Signature signature, Loops loops, Object callback, List<ComponentHandle<?>> written) {
      this.read = signature.read();
      this.written = written;
      this.loops = loops;
      this.callback = callback;
      this.columns = new Column[read.size()];
    }

    private Targets enter(Table table) {
      if (targets == null || targets.table != table) {
        missing = 0;
        for (int i = 0; i < columns.length; i++) {
          columns[i] = table.column(read.get(i).definition());
          missing |= columns[i] == null ? 1L << i : 0;
        }
        targets = new Targets(written, table, hint);
      }
      hint.table = table;
      return targets;
    }

    /** Returns the entity at which the callback asked to stop. */
    @Nullable Entity over(Selection.Run run) {
      Targets into = enter(run.table());
      Loop loop = loops.get(missing);
      long[] ids = run.table().ids;
      if (written.isEmpty()) {
        int row = loop.run(callback, ids, run.from(), run.to(), columns, into, hint);
        return row < 0 ? null : new Entity(ids[row]);
      }
      int step = into.isTracked() ? BulkWrite.ROWS : run.to() - run.from();
      for (int first = run.from(); first < run.to(); first += step) {
        int end = Math.min(run.to(), first + step);
        BulkWrite write = changes.beginBulkWrite(first, end, true);
        try {
          for (Column column : into.columns) {
            if (column != null) {
              write.add(column);
            }
          }
          loop.run(callback, ids, first, end, columns, into, hint);
        } finally {
          write.end();
        }
      }
      return null;
    }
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
          run -> {
            cursor.lend(run.table(), run.from(), run.to(), whole, callback);
            return null;
          });
      return;
    }
    parallel.forEach(name -> guard.checkWrite(name, name));
    @Nullable ChunkCursor[] cursors = new ChunkCursor[splitter.threads()];
    splitter.rows(
        selection,
        parallel,
        (thread, run) -> {
          ChunkCursor cursor = cursors[thread];
          if (cursor == null) {
            cursor = new ChunkCursor(guard, schema, changes, thread, parallel);
            cursors[thread] = cursor;
          }
          cursor.lend(run.table(), run.from(), run.to(), whole, callback);
        });
  }

  /** Visits the selected rows, until some give an entity. */
  private @Nullable Entity visit(
      Selection selection, Function<Selection.Run, @Nullable Entity> visitor) {
    return commands.<@Nullable Entity>inQuery(
        () -> {
          List<Selection.Run> runs = selection.runs();
          Entity found = null;
          for (int i = 0; found == null && i < runs.size(); i++) {
            found = visitor.apply(runs.get(i));
          }
          return found;
        });
  }
}
