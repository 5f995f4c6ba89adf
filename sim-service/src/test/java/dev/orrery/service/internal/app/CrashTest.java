package dev.orrery.service.internal.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Ledger;
import dev.orrery.service.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Kills real processes under load. It runs with -Dcrashes=50, or any other number of rounds. */
@EnabledIfSystemProperty(
    named = "crashes",
    matches = "[0-9]+",
    disabledReason = "-Dcrashes=N runs it")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class CrashTest {
  private static final int ROUNDS = Integer.getInteger("crashes", 0);

  private final long seed = Long.getLong("seed", System.nanoTime());
  private final Random random = new Random(seed);
  @TempDir Path folder;
  private int port;
  private String store;
  private Child service;

  private interface Disaster {
    void strike() throws IOException;
  }

  private Child launch(int on) throws IOException {
    return Child.java(
        folder, OrreryApplication.class.getName(), "--server.port=" + on, "--" + store);
  }

  private void killAndRestart() throws IOException {
    service.close();
    assertThat(service.output()).doesNotContain("ERROR");
    service = launch(port);
  }

  private void survive(String storeProperty, Disaster disaster) throws IOException {
    store = storeProperty;
    port = Postgres.freePort();
    service = launch(port);
    try (Ledger ledger = new Ledger(() -> new Client(port, ""))) {
      Stream.of("skirmish", "wolf-sheep", "warehouse").forEach(name -> ledger.create(name, name));
      try (Child second = launch(0)) {
        assertThat(second.awaitExit()).isOne();
        assertThat(second.output())
            .contains("Another process is using the", "Stop the other process");
      }
      ledger.startWriters(8, Duration.ZERO);
      for (int round = 0; round < ROUNDS; round++) {
        ledger.awaitMore(1 + random.nextInt(300));
        disaster.strike();
      }
      ledger.awaitMore(10);
      ledger.finish();
      // What is verified has then come from the store, and not from memory.
      killAndRestart();
      ledger.verify();
      System.out.printf(
          "%d kills, %d acknowledged writes, seed %d%n", ROUNDS, ledger.count(), seed);
    } finally {
      service.close();
    }
  }

  @Test
  void theServiceIsKilledOnSqlite() throws IOException {
    survive("orrery.store.directory=data", this::killAndRestart);
  }

  @Test
  void theServiceIsKilledOnPostgresql() throws IOException {
    try (Postgres postgres = new Postgres()) {
      survive("spring.datasource.url=" + postgres.url(), this::killAndRestart);
    }
  }

  @Test
  void postgresqlIsKilled() throws IOException {
    try (Postgres postgres = new Postgres()) {
      survive(
          "spring.datasource.url=" + postgres.url(),
          () -> {
            postgres.kill();
            postgres.start();
          });
    }
  }
}
