package dev.orrery.spec.internal.data;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A buffer of {@link TableChunk}s that are waiting to be stored. It merges consecutive small chunks
 * of the same table.
 */
public final class TableChunks {
  private final List<TableChunk> chunks = new ArrayList<>();
  private final Map<String, TableChunk> lastOfTable = new HashMap<>();
  private long bytes;

  /** Adds a chunk, which the caller must not use any more. */
  public void add(TableChunk chunk) {
    bytes += chunk.bytes();
    TableChunk last = lastOfTable.get(chunk.table);
    if (last == null || !last.absorb(chunk)) {
      chunks.add(chunk);
      lastOfTable.put(chunk.table, chunk);
    }
  }

  /** Returns the approximate memory that the buffered chunks use. */
  public long bytes() {
    return bytes;
  }

  /** Returns the buffered chunks, oldest first. */
  public List<TableChunk> all() {
    return chunks;
  }

  /** Removes and returns all chunks. */
  public List<TableChunk> drain() {
    List<TableChunk> all = List.copyOf(chunks);
    chunks.clear();
    lastOfTable.clear();
    bytes = 0;
    return all;
  }
}
