package dev.orrery.ecs.internal.running;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.changes.BulkWrite;
import dev.orrery.ecs.internal.changes.Changes;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Width;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Goes through the rows of a query in pieces, and lends their arrays. It stands behind a chunk. */
public final class ChunkCursor {
  public final int thread;

  // The rows that are lent just now.
  public int offset;
  public int end;

  private final ThreadGuard guard;
  private final Schema schema;
  private final Changes changes;

  /** The components that its parallel query writes; null if the query is not parallel. */
  private final @Nullable Set<String> declared;

  private final Map<String, Leaf> leaves = new HashMap<>();
  private @Nullable Table table;
  private @Nullable BulkWrite bulkWrite;

  private record Leaf(Definition definition, ValueType type, int index) {}

  ChunkCursor(
      ThreadGuard guard,
      Schema schema,
      Changes changes,
      int thread,
      @Nullable Set<String> declared) {
    this.guard = guard;
    this.schema = schema;
    this.changes = changes;
    this.thread = thread;
    this.declared = declared;
  }

  void lend(Table lent, int first, int last, boolean whole, Consumer<ChunkCursor> callback) {
    int rows = whole && lent.tracker == null ? last - first : BulkWrite.ROWS;
    for (int from = first; from < last; from = end) {
      table = lent;
      offset = from;
      end = Math.min(last, from + rows);
      BulkWrite write = changes.beginBulkWrite(offset, end, false);
      bulkWrite = write;
      try {
        callback.accept(this);
      } finally {
        table = null;
        write.end();
      }
    }
  }

  public Table table() {
    if (table == null) {
      throw new IllegalStateException("Cannot use a chunk after its callback. Copy what you need.");
    }
    return table;
  }

  /** The array that holds a field, which must have this width. */
  public Object array(String path, Width width, boolean write) {
    Leaf leaf = leaves.get(path);
    if (leaf == null || !leaf.type.equals(leaf.definition.type)) {
      leaf = resolve(path);
      leaves.put(path, leaf);
    }
    checkAccess(leaf.definition, write);
    Column column = table().column(leaf.definition);
    ValueType type = leaf.type.leaves[leaf.index];
    if (column == null) {
      throw WorldException.invalid(
          "Cannot lend %s: these entities have no %s. Require it, or check chunk.contains first."
              .formatted(path, leaf.definition.name));
    }
    if (type.width != width) {
      throw WorldException.invalid(
          "Cannot lend %s as %s[]: it is stored as %s[]."
              .formatted(path, width.element.getSimpleName(), type.width.element.getSimpleName()));
    }
    Object array = column.arrays[leaf.index];
    if (write) {
      checkWritable(path, leaf.definition, type);
      requireNonNull(bulkWrite).add(column);
    }
    return array;
  }

  private void checkAccess(Definition definition, boolean write) {
    ParallelScope scope = write ? guard.writersScope() : guard.scope();
    if (scope == null) {
      return;
    }
    if (declared == null && write) {
      scope.checkWrite(definition.folded, definition.name);
    } else if (declared == null || !declared.contains(definition.folded)) {
      if (write) {
        throw new IllegalStateException(
            "Cannot lend %1$s for writing: the query has not declared that. Use parallel(\"%1$s\")."
                .formatted(definition.name));
      }
      scope.checkRead(definition.folded, definition.name);
    }
  }

  private void checkWritable(String path, Definition definition, ValueType leaf) {

    boolean narrow = leaf.width == Width.INT && leaf.range.max() < Integer.MAX_VALUE;
    if (definition.readOnly || definition.guarded || narrow) {
      throw WorldException.invalid(
          "Cannot lend " + path + " for writing: its values are checked. Use update or set.");
    }
  }

  private Leaf resolve(String path) {
    int dot = path.indexOf('.');
    String name = dot < 0 ? path : path.substring(0, dot);
    Definition definition = schema.require(name, WorldException.Kind.INVALID);
    ValueType type = definition.type;
    return new Leaf(definition, type, type.leafAt(name, dot < 0 ? "" : path.substring(dot + 1)));
  }
}
