package dev.orrery.service.internal.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * The connection pool and transaction runner for the store's SQLite or PostgreSQL database. It is
 * thread-safe.
 *
 * <p>Opening it takes the {@link StoreLock} and runs the Flyway migrations. After that, every
 * database error is translated to a {@link StoreException}. With SQLite, write transactions are
 * serialised by a lock in this process, and deletions may use the {@link DiskReserve} when the disk
 * is full.
 */
public final class Database implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Database.class);
  private static final String SCHEMA = "orrery";
  private static final int CONNECTIONS = 8;
  private static final long CONNECT_MILLIS = 2000;
  private static final String MIGRATIONS = "classpath:dev/orrery/service/internal/";
  private static final int SQLITE_CORRUPT = 11;
  private static final int SQLITE_FULL = 13;
  private static final Set<String> POSTGRESQL_CORRUPT = Set.of("XX001", "XX002");

  /** A SQL condition that excludes the rows that {@link #deleteFrom} has marked as deleted. */
  public static final String NOT_DELETED = "name NOT LIKE '/%'";

  /**
   * The PostgreSQL session settings that the store relies on, whatever the server's defaults are.
   */
  private static final String SESSION =
      String.join(
          "; ",
          "SET search_path = " + SCHEMA,
          "SET synchronous_commit = on",
          // A statement that waited for a row lock must proceed, and the next must see what the
          // lock's holder committed.
          "SET default_transaction_isolation = 'read committed'",
          // A process that freezes in a transaction must not keep its worlds' rows locked.
          "SET idle_in_transaction_session_timeout = '10s'",
          // A machine that vanishes would otherwise keep its lock on the store for two hours.
          "SET tcp_keepalives_idle = 15",
          "SET tcp_keepalives_interval = 5",
          "SET tcp_keepalives_count = 3",
          "SET tcp_user_timeout = '30s'");

  private final StoreLocation location;
  private final HikariDataSource pool;
  private final StoreLock storeLock;

  /**
   * Serialises writes to SQLite; null for PostgreSQL. SQLite allows one writer and makes the others
   * poll, whereas this lock is fair and faster.
   */
  private final @Nullable Lock writer;

  private final @Nullable SqliteFile file;
  private final AtomicBoolean complained = new AtomicBoolean();
  private final AtomicLong interruptions = new AtomicLong();

  /** Opens and migrates the database, or fails start-up with a cause and a suggested action. */
  public Database(StoreLocation location) {
    this.location = location;
    this.writer = location instanceof StoreLocation.Folder ? new ReentrantLock(true) : null;
    HikariConfig config = configure(location);
    try {
      this.storeLock = new StoreLock(location, config);
    } catch (IOException | SQLException e) {
      throw cannotOpen(e);
    }
    try {
      this.file =
          location instanceof StoreLocation.Folder folder
              ? new SqliteFile(this, folder, config)
              : null;
    } catch (SQLException e) {
      storeLock.close();
      throw cannotOpen(e);
    }
    this.pool = new HikariDataSource(config);
    try {
      migrate();
    } catch (RuntimeException e) {
      close();
      throw cannotOpen(e);
    }
    try {
      shrink();
    } catch (StoreException fullOrDamaged) {
      // The database can still be read, and the reason has been logged.
    }
  }

  private static HikariConfig configure(StoreLocation location) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("orrery-store");
    config.setMaximumPoolSize(CONNECTIONS);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(CONNECT_MILLIS);
    config.setValidationTimeout(CONNECT_MILLIS / 2);
    config.setInitializationFailTimeout(-1);
    if (location instanceof StoreLocation.Server server) {
      config.setJdbcUrl(server.url());
      config.setUsername(server.username());
      config.setPassword(server.password());
      config.addDataSourceProperty("ApplicationName", "orrery");
      config.addDataSourceProperty("connectTimeout", "5");
      config.addDataSourceProperty("socketTimeout", "30");
      config.setConnectionInitSql(SESSION);
    } else {
      StoreLocation.Folder folder = (StoreLocation.Folder) location;
      // As a URI, so that a ? in the folder's name is not taken for the start of parameters.
      config.setJdbcUrl("jdbc:sqlite:" + folder.databaseFile().toUri());
      config.addDataSourceProperty("journal_mode", "WAL");
      config.addDataSourceProperty("synchronous", folder.temporary() ? "OFF" : "FULL");
      config.addDataSourceProperty("foreign_keys", "true");
      config.addDataSourceProperty("journal_size_limit", String.valueOf(DiskReserve.MAX_BYTES / 2));
      config.addDataSourceProperty("jdbc.get_generated_keys", "false");
    }
    return config;
  }

  private void migrate() {
    boolean server = location instanceof StoreLocation.Server;
    var settings =
        Flyway.configure(Database.class.getClassLoader())
            .dataSource(pool)
            .locations(
                server
                    ? new String[] {MIGRATIONS + "store", MIGRATIONS + "postgresql"}
                    : new String[] {MIGRATIONS + "store"})
            .failOnMissingLocations(true)
            // By default, Flyway would let this release run against the schema of a newer one.
            .ignoreMigrationPatterns(new String[0])
            .placeholders(Map.of("bytes", server ? "BYTEA" : "BLOB"));
    (server ? settings.schemas(SCHEMA) : settings).load().migrate();
  }

  private FailureAnalyzedException cannotOpen(Exception failure) {
    String action =
        location instanceof StoreLocation.Server
            ? "Check spring.datasource.url, username and password, that the server is up, and that the user may create the schema orrery."
            : "Check that the folder can be written and that its disk has room, or set orrery.store.directory.";
    return new FailureAnalyzedException(
        "Cannot open %s: %s".formatted(location, reason(failure)),
        action + " A store that a newer release has written needs that release.",
        failure);
  }

  /**
   * Returns a new random 64-bit id. It needs no database round trip, and a collision is negligibly
   * unlikely.
   */
  public static long newId() {
    UUID random = UUID.randomUUID();
    return random.getMostSignificantBits() ^ random.getLeastSignificantBits();
  }

  void renewLock() {
    try {
      if (storeLock.renew()) {
        noteInterruption();
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  void noteInterruption() {
    interruptions.incrementAndGet();
  }

  /**
   * Counts lost server connections and detected losses of commits. After each, a failover may have
   * happened.
   */
  long interruptions() {
    return interruptions.get();
  }

  boolean isServer() {
    return file == null;
  }

  /**
   * Returns the start of a statement that deletes worlds or sweeps. In SQLite it is a soft delete
   * that only renames the row. The {@link Janitor} then deletes the data in transactions small
   * enough for a full disk.
   */
  public String deleteFrom(String table) {
    return isServer() ? "DELETE FROM " + table : "UPDATE " + table + " SET name = '/' || id";
  }

  void shrink() {
    if (file != null) {
      file.shrink();
      var unused = asWriter(file::refillReserve);
    }
  }

  boolean isShared() {
    return location instanceof StoreLocation.Server server && server.shared();
  }

  /** Runs queries, each of which sees what was committed when it began. */
  public <T extends @Nullable Object> T read(Function<JdbcTemplate, T> queries) {
    try (Connection connection = pool.getConnection()) {
      return queries.apply(sql(connection));
    } catch (SQLException | DataAccessException e) {
      throw failure(e);
    }
  }

  /** Runs one transaction. If this throws, the transaction may still have been committed. */
  public <T extends @Nullable Object> T write(Function<JdbcTemplate, T> transaction) {
    T result =
        asWriter(
            () -> {
              if (file != null && !file.refillReserve() && !file.hasFreePages()) {
                throw diskFull();
              }
              return commit(
                  sql -> {
                    T value = transaction.apply(sql);
                    if (file != null && !file.canCheckpoint(sql)) {
                      throw diskFull();
                    }
                    return value;
                  });
            });
    if (complained.getAndSet(false)) {
      log.info("Writes to {} succeed again", location);
    }
    return result;
  }

  private static DataAccessException diskFull() {
    String message = "Its disk is full. Delete worlds or sweeps, or make room.";
    return new DataAccessResourceFailureException(
        message, new SQLException(message, null, SQLITE_FULL));
  }

  /**
   * Runs a transaction that deletes data. On a full disk, it may use the space of the {@link
   * DiskReserve}.
   */
  public <T extends @Nullable Object> T delete(Function<JdbcTemplate, T> transaction) {
    return withReserve(() -> commit(transaction));
  }

  /** Runs statements that reclaim space and cannot be part of a transaction, such as VACUUM. */
  void maintain(String statements) {
    withReserve(
        () -> {
          try (Connection connection = pool.getConnection()) {
            return sql(connection).update(statements);
          }
        });
  }

  private interface Work<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  private <T extends @Nullable Object> T withReserve(Work<T> work) {
    return asWriter(
        () -> {
          try {
            return work.run();
          } catch (SQLException | DataAccessException e) {
            if (file == null || !hasCause(e, Database::isFull) || !file.spendReserve()) {
              throw e;
            }
            var unused = failure(e);
            return work.run();
          }
        });
  }

  private <T extends @Nullable Object> T asWriter(Work<T> work) {
    if (writer != null) {
      writer.lock();
    }
    try {
      return work.run();
    } catch (SQLException | DataAccessException e) {
      throw failure(e);
    } finally {
      if (writer != null) {
        writer.unlock();
      }
    }
  }

  private <T extends @Nullable Object> T commit(Function<JdbcTemplate, T> transaction)
      throws SQLException {
    try (Connection connection = pool.getConnection()) {
      // If the transaction is not committed, the pool rolls it back when the connection is
      // returned.
      connection.setAutoCommit(false);
      T result = transaction.apply(sql(connection));
      connection.commit();
      return result;
    }
  }

  private static JdbcTemplate sql(Connection connection) {
    return new JdbcTemplate(new SingleConnectionDataSource(connection, false));
  }

  private StoreException failure(Exception failure) {
    if (hasCause(failure, Database::isDamage)) {
      return new StoreException(
          StoreException.Kind.DAMAGED,
          "The database is damaged where this is stored: " + reason(failure) + ".");
    }
    if (file != null && hasCause(failure, Database::isFull)) {
      file.noteFull();
    }
    // Replace all connections: a server restart breaks them, and a full disk leaves SQLite's driver
    // in a bad state.
    pool.getHikariPoolMXBean().softEvictConnections();
    if (!complained.getAndSet(true)) {
      log.warn("Cannot use {}: {}", location, reason(failure));
    }
    return StoreException.away();
  }

  private static boolean hasCause(Throwable failure, Predicate<SQLException> test) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(cause -> cause instanceof SQLException e && test.test(e));
  }

  private static boolean isFull(SQLException failure) {
    return failure.getErrorCode() == SQLITE_FULL;
  }

  private static boolean isDamage(SQLException failure) {
    return failure.getErrorCode() == SQLITE_CORRUPT
        || POSTGRESQL_CORRUPT.contains(String.valueOf(failure.getSQLState()));
  }

  private static String reason(Throwable failure) {
    Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
    return cause instanceof IOException ? cause.toString() : String.valueOf(cause.getMessage());
  }

  @Override
  public void close() {
    pool.close();
    if (file != null) {
      file.close();
    }
    storeLock.close();
  }
}
