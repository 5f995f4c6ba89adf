package dev.orrery.service.internal.store;

import com.zaxxer.hikari.HikariConfig;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.util.FileSystemUtils;

/**
 * Prevents a second process from using a store, unless both are nodes of one cluster. It is a file
 * lock for SQLite and an advisory lock for PostgreSQL, so it is released automatically if the
 * process is killed.
 */
final class StoreLock implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(StoreLock.class);

  /** "ORRERY" in ASCII. */
  private static final long ADVISORY_KEY = 0x4F5252455259L;

  /**
   * The first key of a second advisory lock, by which processes with the same store format
   * recognise each other. Release 1.0.0 has no such lock. A release whose nodes cannot share a
   * store with this one must use another {@link #FORMAT}.
   */
  private static final int FORMAT_KEY = 0x4F525259;

  private static final int FORMAT = 2;

  /** Counts the processes that hold the store's lock, but not that of this format. */
  private static final String OTHER_FORMATS =
      """
    WITH held AS (SELECT * FROM pg_locks WHERE locktype = 'advisory' AND granted
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
    SELECT count(*) FROM held
    WHERE objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = %d
      AND pid NOT IN (SELECT pid FROM held WHERE objsubid = 2 AND classid = %d AND objid = %d)
    """
          .formatted(ADVISORY_KEY, FORMAT_KEY, FORMAT);

  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /**
   * The folders that this JVM has locked. This is checked first, because closing a second channel
   * to a lock file would release the process's lock on it.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final StoreLocation location;
  private final HikariConfig config;
  private volatile AutoCloseable lock;

  StoreLock(StoreLocation location, HikariConfig config) throws IOException, SQLException {
    this.location = location;
    this.config = config;
    lock =
        location instanceof StoreLocation.Server server
            ? lockServer(server, config)
            : lockFolder((StoreLocation.Folder) location);
  }

  /**
   * Reacquires the PostgreSQL lock if its connection was lost, as in a server restart, and returns
   * whether it was. While the lock is not held, the owner tokens protect the worlds.
   */
  boolean renew() throws SQLException {
    if (!(lock instanceof Connection lost) || lost.isValid(2)) {
      return false;
    }
    try {
      lock = lockServer((StoreLocation.Server) location, config);
    } catch (FailureAnalyzedException taken) {
      log.error("{} Stop this process.", taken.getMessage());
      lock = () -> {};
    }
    lost.close();
    return true;
  }

  private static AutoCloseable lockFolder(StoreLocation.Folder folder) throws IOException {
    Path path = Files.createDirectories(folder.path()).toRealPath();
    String action = "Stop the other process, or set orrery.store.directory to another folder.";
    if (!HELD.add(path)) {
      throw inUse(folder, action);
    }
    FileChannel file = null;
    try {
      file =
          FileChannel.open(
              path.resolve("orrery.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (file.tryLock() == null) {
        throw inUse(folder, action);
      }
    } catch (IOException | RuntimeException e) {
      if (file != null) {
        file.close();
      }
      HELD.remove(path);
      throw e;
    }
    FileChannel locked = file;
    return () -> {
      locked.close();
      HELD.remove(path);
      if (folder.temporary()) {
        FileSystemUtils.deleteRecursively(path);
      }
    };
  }

  private static AutoCloseable lockServer(StoreLocation.Server server, HikariConfig config)
      throws SQLException {
    Properties properties = new Properties();
    properties.putAll(config.getDataSourceProperties());
    if (server.username() != null) {
      properties.put("user", server.username());
    }
    if (server.password() != null) {
      properties.put("password", server.password());
    }
    checkKeepsSessions(server, properties);
    Connection connection = DriverManager.getConnection(server.url(), properties);
    try (Statement statement = connection.createStatement()) {
      statement.execute(config.getConnectionInitSql());
      statement.execute("SELECT pg_advisory_lock_shared(%d, %d)".formatted(FORMAT_KEY, FORMAT));
      // The server takes a moment to notice that the last process was killed.
      statement.execute(
          "SET lock_timeout = '3s'; SELECT pg_advisory_lock%s(%d)"
              .formatted(server.shared() ? "_shared" : "", ADVISORY_KEY));
      try (ResultSet others = statement.executeQuery(OTHER_FORMATS)) {
        if (others.next() && others.getLong(1) > 0) {
          connection.close();
          throw new FailureAnalyzedException(
              "Nodes of a release with another store format are using %s. This node cannot share a cluster with them."
                  .formatted(server),
              "Stop all nodes, and then start them with one release.");
        }
      }
      return connection;
    } catch (SQLException e) {
      connection.close();
      if (LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
        throw inUse(server, "Stop the other process, or use another database.");
      }
      throw e;
    }
  }

  /**
   * Rejects a connection pooler in transaction mode, which would hand the session's lock and
   * settings to other clients. It is detected by interleaving queries on two connections and
   * comparing their backend process ids.
   */
  private static void checkKeepsSessions(StoreLocation.Server server, Properties properties)
      throws SQLException {
    try (Connection first = DriverManager.getConnection(server.url(), properties);
        Connection second = DriverManager.getConnection(server.url(), properties)) {
      int session = sessionOf(first);
      second.setAutoCommit(false);
      if (sessionOf(second) == session || sessionOf(first) != session) {
        throw new FailureAnalyzedException(
            "A pooler in transaction mode, such as PgBouncer, is in front of %s. Orrery's lock and settings need sessions that last."
                .formatted(server),
            "Connect to PostgreSQL directly, or through a pool with pool_mode = session. orrery.store.url gives Orrery a URL of its own.");
      }
    }
  }

  private static int sessionOf(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
      row.next();
      return row.getInt(1);
    }
  }

  private static FailureAnalyzedException inUse(StoreLocation location, String action) {
    return new FailureAnalyzedException(
        "Another process is using %s, and two would overwrite each other's worlds."
            .formatted(location),
        action);
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (Exception e) {
      log.warn("Cannot let go of the store: {}", e.toString());
    }
  }
}
