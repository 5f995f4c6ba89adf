package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A run of matching entities whose fields lie side by side in primitive arrays. Only the indexes
 * from {@link #getOffset} to {@link #getEnd} belong to it, and only during the callback.
 *
 * <p>A field is named by its path, such as {@code "position.x"} or {@code "speed"}. Change only
 * arrays that a {@code write…} method gave: that is how observers and atomic writes learn of it.
 * Such a write is never a command, so one that waits to set the same value has the last word. An
 * entity field is an array of ids, with 0 for null.
 */
public final class Chunk {
  /** Few enough to stay in the processor's cache while they are copied and compared. */
  static final int ROWS = 1024;

  private final Engine engine;
  private final int thread;

  /** The components that its parallel query writes; null if the query is not parallel. */
  private final @Nullable Set<String> declared;

  private final Map<String, Leaf> leaves = new HashMap<>();
  private @Nullable Table table;
  private final List<Written> written = new ArrayList<>();
  private @Nullable Chunk outer;

  private int offset;
  private int end;

  private record Leaf(Definition definition, Type type, int index) {}

  /** An array that the callback may write, kept in case a watch begins before it returns. */
  private record Written(Column column, Type leaf, Object array) {}

  Chunk(Engine engine, int thread, @Nullable Set<String> declared) {
    this.engine = engine;
    this.thread = thread;
    this.declared = declared;
  }

  /**
   * Lends rows in pieces, which are the same whoever is observing; or, if wanted, whole if nobody
   * is.
   */
  void lend(Table lent, int first, int last, boolean whole, Consumer<Chunk> callback) {
    int rows = whole && lent.watches.length == 0 && !lent.undo.isActive() ? last - first : ROWS;
    // Beside other threads nothing that it writes is tracked, and no watch can begin.
    boolean alone = engine.crew.round() == 0;
    outer = engine.chunk;
    for (int from = first; from < last; from = end) {
      table = lent;
      offset = from;
      end = Math.min(last, from + rows);
      written.clear();
      if (alone) {
        engine.chunk = this;
      }
      try {
        callback.accept(this);
      } finally {
        table = null;
        if (alone) {
          engine.chunk = outer;
        }
        if (lent.loan != null && lent.loan.takeBack(this)) {
          lent.loan = null;
        }
      }
    }
  }

  /** Announces what the running callbacks have written so far, and tracks them from now on. */
  static void settleOpen(Engine engine) {
    for (Chunk open = engine.chunk; open != null; open = open.outer) {
      open.written.forEach(open::track);
      Loan loan = open.table().loan;
      if (loan != null) {
        loan.settleAll(open);
      }
    }
  }

  private void track(Written one) {
    if (one.column.isTracked()) {
      Table lent = table();
      lent.loan = lent.loan == null ? new Loan() : lent.loan;
      lent.loan.add(this, one.column, one.leaf, one.array);
    }
  }

  /**
   * In a parallel query, a number below {@link World#getThreads} that no other running chunk of it
   * has, for choosing scratch space. Otherwise 0.
   */
  public int getThread() {
    return thread;
  }

  /** The first index. */
  public int getOffset() {
    return offset;
  }

  /** The index after the last. */
  public int getEnd() {
    return end;
  }

  /** The number of entities. */
  public int getLength() {
    return end - offset;
  }

  /** The entity at an index. */
  public Entity entity(int index) {
    Objects.checkIndex(index - offset, getLength());
    return new Entity(table().ids[index]);
  }

  /**
   * The location, as {@link World#locate} gives it, of the entity at an index.
   *
   * @hidden
   */
  @Internal
  public long location(int index) {
    return Locations.pack(table(), offset + Objects.checkIndex(index - offset, getLength()));
  }

  /** Whether these entities have a component: all do, or none. */
  public boolean contains(String component) {
    return table().column(Names.fold(component)) != null;
  }

  /** A {@code double} field, or a named {@code float}, for reading. */
  public double[] readDoubles(String path) {
    return (double[]) array(path, Width.DOUBLE, false);
  }

  /** A {@code double} field, or a named {@code float}, for reading and writing. */
  public double[] writeDoubles(String path) {
    return (double[]) array(path, Width.DOUBLE, true);
  }

  /** A {@code float} field of a record, for reading. */
  public float[] readFloats(String path) {
    return (float[]) array(path, Width.FLOAT, false);
  }

  /** A {@code float} field of a record, for reading and writing. */
  public float[] writeFloats(String path) {
    return (float[]) array(path, Width.FLOAT, true);
  }

  /** A {@code long} or entity field, or a named {@code int}, for reading. */
  public long[] readLongs(String path) {
    return (long[]) array(path, Width.LONG, false);
  }

  /** A {@code long} or entity field, or a named {@code int}, for reading and writing. */
  public long[] writeLongs(String path) {
    return (long[]) array(path, Width.LONG, true);
  }

  /** An {@code int} or narrower field of a record, or the ordinals of an enum, for reading. */
  public int[] readInts(String path) {
    return (int[]) array(path, Width.INT, false);
  }

  /** An {@code int} field of a record, for reading and writing. */
  public int[] writeInts(String path) {
    return (int[]) array(path, Width.INT, true);
  }

  /** A boolean field, for reading. */
  public boolean[] readBooleans(String path) {
    return (boolean[]) array(path, Width.BOOLEAN, false);
  }

  /** A boolean field, for reading and writing. */
  public boolean[] writeBooleans(String path) {
    return (boolean[]) array(path, Width.BOOLEAN, true);
  }

  private Table table() {
    if (table == null) {
      throw new IllegalStateException("Cannot use a chunk after its callback. Copy what you need.");
    }
    return table;
  }

  private Object array(String path, Width width, boolean write) {
    Leaf leaf = leaves.get(path);
    if (leaf == null || !leaf.type.equals(leaf.definition.type)) {
      leaf = resolve(path);
      leaves.put(path, leaf);
    }
    checkAccess(leaf.definition, write);
    Column column = table().column(leaf.definition);
    Type type = leaf.type.leaves[leaf.index];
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
      if (!isWritten(array)) {
        Written one = new Written(column, type, array);
        written.add(one);
        column.beforeSweep(getLength());
        track(one);
      }
    }
    return array;
  }

  private void checkAccess(Definition definition, boolean write) {
    Lane lane = write ? engine.guard.writersLane() : engine.guard.lane();
    if (lane == null) {
      return;
    }
    if (declared == null && write) {
      lane.checkWrite(definition.folded, definition.name);
    } else if (declared == null || !declared.contains(definition.folded)) {
      if (write) {
        throw new IllegalStateException(
            "Cannot lend %1$s for writing: the query has not declared that. Use parallel(\"%1$s\")."
                .formatted(definition.name));
      }
      lane.checkRead(definition.folded, definition.name);
    }
  }

  private boolean isWritten(Object array) {
    for (int i = 0; i < written.size(); i++) {
      if (Leaves.identical(written.get(i).array, array)) {
        return true;
      }
    }
    return false;
  }

  private void checkWritable(String path, Definition definition, Type leaf) {

    boolean narrow = leaf.width == Width.INT && leaf.range.max() < Integer.MAX_VALUE;
    if (definition.readOnly || definition.hooks != null || narrow) {
      throw WorldException.invalid(
          "Cannot lend " + path + " for writing: its values are checked. Use update or set.");
    }
  }

  private Leaf resolve(String path) {
    int dot = path.indexOf('.');
    String name = dot < 0 ? path : path.substring(0, dot);
    Definition definition = engine.schema.require(name, WorldException.Kind.INVALID);
    Type type = definition.type;
    return new Leaf(definition, type, type.leafAt(name, dot < 0 ? "" : path.substring(dot + 1)));
  }
}
