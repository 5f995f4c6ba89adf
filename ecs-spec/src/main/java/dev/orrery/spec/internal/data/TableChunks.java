package dev.orrery.spec.internal.data;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Chunks on their way to where they are kept. Small ones of a table are joined as they come. */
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

  /** About the memory that they take. */
  public long bytes() {
    return bytes;
  }

  /** All of them, oldest first. */
  public List<TableChunk> all() {
    return chunks;
  }

  /** Takes all of them out. */
  public List<TableChunk> drain() {
    List<TableChunk> all = List.copyOf(chunks);
    chunks.clear();
    lastOfTable.clear();
    bytes = 0;
    return all;
  }
}
