package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.internal.storage.RowCopies;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The net changes of some entities, in id order. Their old and new values lie in copied columns, so
 * there is no object for each. Once it is handed out it never changes, and any thread may read it.
 */
public final class ChangeSet {
  public static final ChangeSet EMPTY = new ChangeSet(0);

  /**
   * What many changes have in common.
   *
   * @param old null if the entity did not match before
   * @param current null if it does not match now
   * @param changed the names of the components that came, went or differ
   */
  public record Shape(
      @Nullable RowCopies old,
      @Nullable RowCopies current,
      List<String> changed,
      boolean despawned) {
    public Change.Kind kind() {
      return old == null
          ? Change.Kind.ADD
          : current == null ? Change.Kind.REMOVE : Change.Kind.CHANGE;
    }
  }

  private long[] ids;
  private Shape[] shapes;
  private int[] oldRows;
  private int[] currentRows;
  private @Nullable String @Nullable [] keys;
  private int size;

  ChangeSet(int capacity) {
    ids = new long[capacity];
    shapes = new Shape[capacity];
    oldRows = new int[capacity];
    currentRows = new int[capacity];
  }

  /** Makes sure that one more fits. */
  void makeRoom() {
    if (size == ids.length) {
      int capacity = Math.max(4, 2 * size);
      ids = Arrays.copyOf(ids, capacity);
      shapes = Arrays.copyOf(shapes, capacity);
      oldRows = Arrays.copyOf(oldRows, capacity);
      currentRows = Arrays.copyOf(currentRows, capacity);
      keys = keys == null ? null : Arrays.copyOf(keys, capacity);
    }
  }

  /** Returns a shape for the next change, which is that of the last change if they are alike. */
  Shape shapeOf(
      @Nullable RowCopies old,
      @Nullable RowCopies current,
      List<String> changed,
      boolean despawned) {
    Shape last = size == 0 ? null : shapes[size - 1];
    return last != null
            && last.old == old
            && last.current == current
            && last.despawned == despawned
            && last.changed.equals(changed)
        ? last
        : new Shape(old, current, changed, despawned);
  }

  void add(long id, @Nullable String key, Shape shape, int oldRow, int currentRow) {
    if (key != null) {
      keys = keys == null ? new String[ids.length] : keys;
      keys[size] = key;
    }
    shapes[size] = shape;
    ids[size] = id;
    oldRows[size] = oldRow;
    currentRows[size++] = currentRow;
  }

  public int size() {
    return size;
  }

  public long id(int index) {
    return ids[index];
  }

  public @Nullable String key(int index) {
    return keys == null ? null : keys[index];
  }

  public Shape shape(int index) {
    return shapes[index];
  }

  /** The change's row among its shape's old values. */
  public int oldRow(int index) {
    return oldRows[index];
  }

  /** The change's row among its shape's current values. */
  public int currentRow(int index) {
    return currentRows[index];
  }
}
