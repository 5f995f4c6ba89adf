package dev.orrery.service.internal.store;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import java.io.File;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * Manages the disk space of the SQLite database file. It vacuums the file to return the space of
 * deleted rows to the file system, and controls the {@link DiskReserve}.
 */
final class SqliteFile implements AutoCloseable {
  private static final long LEAST_WORTH_FREEING = 4 << 20;
  private static final long QUICKLY_COPIED = 64 << 20;
  private static final int PAGES_PER_STEP = 256;

  private final Database database;
  private final File file;
  private final DiskReserve reserve;

  /**
   * An idle connection that keeps SQLite's shared-memory file in place. SQLite deletes that file
   * when the last connection closes, and cannot even read if a full disk has no room for a new one.
   */
  private final Connection keeper;

  /** Whether a write has found the disk full since the file was last shrunk. */
  private volatile boolean wasFull;

  /**
   * Whether a file that cannot be vacuumed incrementally has enough free pages to take more data.
   */
  private volatile boolean hasFreePages;

  SqliteFile(Database database, StoreLocation.Folder folder, HikariConfig config)
      throws SQLException {
    this.database = database;
    this.file = folder.databaseFile().toFile();
    this.reserve = new DiskReserve(folder);
    if (reserve.freeDiskBytes() < LEAST_WORTH_FREEING) {
      // Make room for the shared-memory file.
      reserve.release();
      wasFull = true;
    }
    this.keeper =
        DriverManager.getConnection(config.getJdbcUrl(), config.getDataSourceProperties());
    try (Statement statement = keeper.createStatement()) {
      // The first read opens the shared-memory file.
      statement.execute("PRAGMA schema_version");
    } catch (SQLException e) {
      keeper.close();
      throw e;
    }
  }

  /**
   * Refills the reserve, and returns whether it is whole. The caller must be the only writer, or
   * this could take the space that a deletion has just freed.
   */
  boolean refillReserve() {
    return reserve.refill();
  }

  /** Whether ordinary writes fit into the file as it is, even if the reserve is not whole. */
  boolean hasFreePages() {
    return hasFreePages;
  }

  /**
   * Whether the disk has room to copy the open transaction from the write-ahead log into the file.
   * A commit without that room would leave a log that cannot be emptied, and the attempts to empty
   * it would use up the reserve.
   */
  boolean canCheckpoint(JdbcTemplate transaction) {
    long bytes = pragma(transaction, "page_size") * pragma(transaction, "page_count");
    return bytes - file.length() <= reserve.freeDiskBytes();
  }

  void noteFull() {
    wasFull = true;
  }

  /** Frees the reserve for a deletion, and returns whether that gained any space. */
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
    try {
      if (pragma("auto_vacuum") == 0) {
        free = convert(all - free, free) ? 0 : free;
        hasFreePages = free >= DiskReserve.MAX_BYTES;
      } else if (worthwhile) {
        // Vacuum in short steps, so that commits can run and the write-ahead log can be
        // checkpointed in between.
        for (long pages = free / pageBytes; pages > 0; pages -= PAGES_PER_STEP) {
          database.maintain("PRAGMA incremental_vacuum(" + PAGES_PER_STEP + ")");
        }
      }
    } finally {
      // If the log has filled the disk, the vacuum fails, and only this lets the next one succeed.
      if (worthwhile) {
        database.maintain("PRAGMA wal_checkpoint(TRUNCATE)");
      }
    }
  }

  /**
   * Rewrites the file to enable incremental vacuuming, and returns whether it did. This blocks
   * writes, so a large file from release 1.0.0 is left as it is until half of it is free.
   */
  private boolean convert(long live, long free) {
    boolean due = (live <= QUICKLY_COPIED || free >= live) && reserve.freeDiskBytes() > 2 * live;
    if (due) {
      database.maintain("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
    }
    return due;
  }

  private long pragma(String name) {
    return database.read(sql -> pragma(sql, name));
  }

  private static long pragma(JdbcTemplate sql, String name) {
    return requireNonNull(sql.queryForObject("PRAGMA " + name, Long.class));
  }

  @Override
  public void close() {
    JdbcUtils.closeConnection(keeper);
  }
}
