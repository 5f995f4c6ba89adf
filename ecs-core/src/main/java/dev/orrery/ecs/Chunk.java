package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.running.ChunkCursor;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.Width;
import java.util.Objects;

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
  private final ChunkCursor cursor;

  Chunk(ChunkCursor cursor) {
    this.cursor = cursor;
  }

  /**
   * In a parallel query, a number below {@link World#getThreads} that no other running chunk of it
   * has, for choosing scratch space. Otherwise 0.
   */
  public int getThread() {
    return cursor.thread;
  }

  /** The first index. */
  public int getOffset() {
    return cursor.offset;
  }

  /** The index after the last. */
  public int getEnd() {
    return cursor.end;
  }

  /** The number of entities. */
  public int getLength() {
    return cursor.end - cursor.offset;
  }

  /** The entity at an index. */
  public Entity entity(int index) {
    Objects.checkIndex(index - cursor.offset, getLength());
    return new Entity(cursor.table().ids[index]);
  }

  /**
   * The location of the entity at an index.
   *
   * @hidden
   */
  @Internal
  public long location(int index) {
    return Locations.pack(
        cursor.table(), cursor.offset + Objects.checkIndex(index - cursor.offset, getLength()));
  }

  /** Whether these entities have a component: all do, or none. */
  public boolean contains(String component) {
    return cursor.table().column(Names.fold(component)) != null;
  }

  /** A {@code double} field, or a named {@code float}, for reading. */
  public double[] readDoubles(String path) {
    return (double[]) cursor.array(path, Width.DOUBLE, false);
  }

  /** A {@code double} field, or a named {@code float}, for reading and writing. */
  public double[] writeDoubles(String path) {
    return (double[]) cursor.array(path, Width.DOUBLE, true);
  }

  /** A {@code float} field of a record, for reading. */
  public float[] readFloats(String path) {
    return (float[]) cursor.array(path, Width.FLOAT, false);
  }

  /** A {@code float} field of a record, for reading and writing. */
  public float[] writeFloats(String path) {
    return (float[]) cursor.array(path, Width.FLOAT, true);
  }

  /** A {@code long} or entity field, or a named {@code int}, for reading. */
  public long[] readLongs(String path) {
    return (long[]) cursor.array(path, Width.LONG, false);
  }

  /** A {@code long} or entity field, or a named {@code int}, for reading and writing. */
  public long[] writeLongs(String path) {
    return (long[]) cursor.array(path, Width.LONG, true);
  }

  /** An {@code int} or narrower field of a record, or the ordinals of an enum, for reading. */
  public int[] readInts(String path) {
    return (int[]) cursor.array(path, Width.INT, false);
  }

  /** An {@code int} field of a record, for reading and writing. */
  public int[] writeInts(String path) {
    return (int[]) cursor.array(path, Width.INT, true);
  }

  /** A boolean field, for reading. */
  public boolean[] readBooleans(String path) {
    return (boolean[]) cursor.array(path, Width.BOOLEAN, false);
  }

  /** A boolean field, for reading and writing. */
  public boolean[] writeBooleans(String path) {
    return (boolean[]) cursor.array(path, Width.BOOLEAN, true);
  }
}
