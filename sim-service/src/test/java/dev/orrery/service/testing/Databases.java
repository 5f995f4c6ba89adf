package dev.orrery.service.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.StoreLocation;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * The two kinds of database. PostgreSQL is the server whose JDBC URL is in ORRERY_TEST_POSTGRES.
 */
public enum Databases {
  SQLITE,
  POSTGRESQL;

  private static final String SERVER = System.getenv().getOrDefault("ORRERY_TEST_POSTGRES", "");
  private static final AtomicBoolean TOLD = new AtomicBoolean();

  /** An empty store of this kind. If there is no server for it, the test is skipped. */
  public StoreLocation empty(Path folder) {
    if (this == SQLITE) {
      return new StoreLocation.Folder(folder.resolve("store " + UUID.randomUUID()), false);
    }
    if (SERVER.isEmpty() && !TOLD.getAndSet(true)) {
      System.out.println(
          "Skipping the store tests on PostgreSQL: ORRERY_TEST_POSTGRES names no server. See .ci/run.");
    }
    assumeTrue(!SERVER.isEmpty(), "ORRERY_TEST_POSTGRES names no server");
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    new JdbcTemplate(new DriverManagerDataSource(SERVER)).execute("CREATE DATABASE " + name);
    return new StoreLocation.Server(
        SERVER.replaceFirst("/\\w+(\\?|$)", "/" + name + "$1"), null, null, false);
  }

  /** Makes every use of a table fail, until the result is run. */
  public static Runnable takeAway(Database database, String table) {
    execute(database, "ALTER TABLE %s RENAME TO %s_away".formatted(table, table));
    return () -> execute(database, "ALTER TABLE %s_away RENAME TO %s".formatted(table, table));
  }

  public static void execute(Database database, String statement) {
    database.write(sql -> sql.update(statement));
  }

  public static long count(Database database, String rows) {
    return database.read(sql -> sql.queryForObject("SELECT count(*) FROM " + rows, Long.class));
  }

  /** Keeps all commits of worlds waiting, until the result is run. */
  public Runnable block(Database database) {
    // Row locks would not stop a deposed writer, because its UPDATE matches no row.
    String lock =
        this == SQLITE ? "UPDATE worlds SET tick = tick" : "LOCK TABLE worlds IN EXCLUSIVE MODE";
    CompletableFuture<Boolean> blocking = new CompletableFuture<>();
    CompletableFuture<Boolean> freed = new CompletableFuture<>();
    CompletableFuture<?> transaction =
        CompletableFuture.runAsync(
            () ->
                database.write(
                    sql -> {
                      sql.update(lock);
                      blocking.complete(true);
                      return freed.join();
                    }),
            task -> new Thread(task).start());
    CompletableFuture.anyOf(blocking, transaction).join();
    return () -> freed.complete(true);
  }
}
