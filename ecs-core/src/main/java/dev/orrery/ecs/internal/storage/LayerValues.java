package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.internal.values.ValueType;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The values of one layer, row after row in one array. Every change can be undone. */
public final class LayerValues {
  public final String name;
  public final ValueType type;
  public final int width;
  public final int height;

  /**
   * A {@code double[]}, {@code long[]} or {@code boolean[]}. A write in bulk may put another in its
   * place.
   */
  public Object array;

  boolean deleted;
  private final UndoLog undo;
  private @Nullable Object spare;

  /** The atomic write that can put all values back at once, and so needs no further steps. */
  private long savedFor;

  private int cellsSaved;

  LayerValues(UndoLog undo, String name, ValueType type, int width, int height) {
    this.undo = undo;
    this.name = name;
    this.type = type;
    this.width = width;
    this.height = height;
    this.array = allocate();
  }

  public int size() {
    return width * height;
  }

  private Object allocate() {
    return Array.newInstance(type.width.element, size());
  }

  public void checkNotDeleted() {
    if (deleted) {
      throw new IllegalStateException("The layer " + name + " was deleted. Declare it again.");
    }
  }

  /** Must come before one cell is written in place. */
  public void beforeWrite(int cell) {
    if (!needsSaving()) {
      return;
    }
    // A step for one cell takes as much memory as eight cells.
    if (++cellsSaved > size() / 8) {
      saveAll(copy());
      return;
    }
    Object old = Array.get(array, cell);
    undo.push(() -> Array.set(array, cell, old));
  }

  /** Must come before any number of cells are written in place. */
  public void beforeBulkWrite() {
    if (needsSaving()) {
      saveAll(copy());
    }
  }

  private boolean needsSaving() {
    return undo.isActive() && savedFor != undo.currentAttempt();
  }

  private void saveAll(Object values) {
    savedFor = undo.currentAttempt();
    cellsSaved = 0;
    undo.push(() -> array = values);
  }

  public Object copy() {
    Object copy = allocate();
    System.arraycopy(array, 0, copy, 0, size());
    return copy;
  }

  /** An array of the same kind that holds anything, for {@link #replace}. */
  public Object takeSpare() {
    Object taken = spare != null ? spare : allocate();
    spare = null;
    return taken;
  }

  /** Makes these its values. */
  public void replace(Object values) {
    if (needsSaving()) {
      saveAll(array);
    } else {
      spare = array;
    }
    array = values;
  }
}
