package dev.orrery.ecs.internal.writes;

/**
 * Where the values of a write go: a row of a table, or of the bundle itself if they must wait or be
 * checked. Generated code uses its fields by name.
 */
public abstract class Destination {
  /** For each part of the bundle, one array for each leaf; none for a removal. */
  public final Object[][] arrays;

  /** The row for the write under way. */
  public int row;

  Destination(int parts) {
    arrays = new Object[parts][0];
  }
}
