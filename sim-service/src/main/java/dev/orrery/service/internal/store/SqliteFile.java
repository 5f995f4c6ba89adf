package dev.orrery.service.internal.store;

import static java.util.Objects.requireNonNull;

/** Gives the room of deleted rows back to the disk. */
final class SqliteFile {
  private static final long LEAST_WORTH_FREEING = 4 << 20;
  private static final long QUICKLY_COPIED = 64 << 20;
  private static final int PAGES_PER_STEP = 256;

  private final Database database;
  private final DiskReserve reserve;

  /** Whether a write has found the disk full since the file was last shrunk. */
  private volatile boolean wasFull;

  /** Whether a file that cannot shrink has room within itself. */
  private volatile boolean hasFreePages;

  SqliteFile(Database database, StoreLocation.Folder folder) {
    this.database = database;
    this.reserve = new DiskReserve(folder);
    if (reserve.freeDiskBytes() < LEAST_WORTH_FREEING) {
      // Even to be read, the database needs a small index file.
      reserve.release();
      wasFull = true;
    }
  }

  /** Whether more may be stored. The room of the reserve is for deletions alone. */
  boolean takesMore() {
    return reserve.refill() || hasFreePages;
  }

  void noteFull() {
    wasFull = true;
  }

  /** Makes room for a deletion, and tells whether there is any more than before. */
  boolean spendReserve() {
    return reserve.release();
  }

  /** Shrinks the file if much of it is free, or if the disk is full. */
  void shrink() {
    boolean urgent = wasFull;
    wasFull = false;
    long pageBytes = pragma("page_size");
    long all = pageBytes * pragma("page_count");
    long free = pageBytes * pragma("freelist_count");
    boolean worthwhile = urgent || free > Math.max(LEAST_WORTH_FREEING, all / 4);
    if (pragma("auto_vacuum") == 0) {
      free = convert(all - free, free) ? 0 : free;
      hasFreePages = free >= DiskReserve.MAX_BYTES;
    } else if (worthwhile) {
      // In short steps, between which commits get their turn and the log is written back.
      for (long pages = free / pageBytes; pages > 0; pages -= PAGES_PER_STEP) {
        database.maintain("PRAGMA incremental_vacuum(" + PAGES_PER_STEP + ")");
      }
    }
    if (worthwhile) {
      database.maintain("PRAGMA wal_checkpoint(TRUNCATE)");
    }
    reserve.refill();
  }

  /**
   * Rewrites a file that cannot shrink as one that can, and tells whether it has. Writes wait
   * meanwhile, so a large file of 1.0.0 is left as it is until half of it is free.
   */
  private boolean convert(long live, long free) {
    boolean due = (live <= QUICKLY_COPIED || free >= live) && reserve.freeDiskBytes() > 2 * live;
    if (due) {
      database.maintain("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
    }
    return due;
  }

  private long pragma(String name) {
    return database.read(sql -> requireNonNull(sql.queryForObject("PRAGMA " + name, Long.class)));
  }
}
