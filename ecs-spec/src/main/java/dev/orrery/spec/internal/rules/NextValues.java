package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.access.LayerAccess;
import org.jspecify.annotations.Nullable;

/**
 * Double buffering for a layer that a rule for cells writes with {@code set: {"name[here]": ...}}.
 * Each cell writes only its own value, so no effect queue is needed. The writes go to a second
 * array, which replaces the first at the end of the pass.
 */
public final class NextValues {
  private final LayerAccess layer;
  private @Nullable Object array;

  NextValues(LayerAccess layer) {
    this.layer = layer;
  }

  void begin(int cells) {
    array = layer.spare();
    System.arraycopy(layer.array(), 0, array, 0, cells);
  }

  /** Sets one cell. */
  public void set(int cell, double value) {
    ((double[]) requireNonNull(array))[cell] = value;
  }

  /** Sets one cell. */
  public void set(int cell, long value) {
    ((long[]) requireNonNull(array))[cell] = value;
  }

  /** Sets one cell. */
  public void set(int cell, boolean value) {
    ((boolean[]) requireNonNull(array))[cell] = value;
  }

  void commit() {
    layer.replace(requireNonNull(array));
    array = null;
  }
}
