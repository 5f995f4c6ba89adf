package dev.orrery.service.internal;

import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.memory.Heap;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.Receipts;
import dev.orrery.service.internal.store.Retention;
import dev.orrery.service.internal.store.StoreLocation;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.service.internal.worlds.WorldArchive;
import dev.orrery.service.internal.worlds.WorldFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/**
 * Configures the SQLite or PostgreSQL store. It has its own connection pool, and does not use the
 * application's data source.
 */
@Configuration(proxyBeanMethods = false)
final class StoreConfiguration {
  private static final String POSTGRESQL = "jdbc:postgresql:";

  private final OrreryProperties.Store settings;

  StoreConfiguration(OrreryProperties properties) {
    this.settings = properties.store();
  }

  @Bean
  Database orreryDatabase(Environment environment, ListableBeanFactory beans) throws IOException {
    String prefix = StringUtils.hasText(settings.url()) ? "orrery.store." : "spring.datasource.";
    String url = environment.getProperty(prefix + "url", "");
    boolean shared = beans.getBeanNamesForType(Peers.class, true, false).length > 0;
    if (shared && !(settings.enabled() && url.startsWith(POSTGRESQL))) {
      throw new FailureAnalyzedException(
          "The nodes of a cluster need a PostgreSQL store to share.",
          "Set spring.datasource.url to jdbc:postgresql://host:5432/database, and leave orrery.store.enabled on.");
    }
    if (!settings.enabled()) {
      return new Database(new StoreLocation.Folder(Files.createTempDirectory("orrery"), true));
    }
    if (url.startsWith(POSTGRESQL)) {
      return new Database(
          new StoreLocation.Server(
              url,
              environment.getProperty(prefix + "username"),
              environment.getProperty(prefix + "password"),
              shared));
    }
    boolean ofApplication =
        !StringUtils.hasText(settings.url())
            && beans.getBeanNamesForType(DataSource.class, true, false).length > 0;
    if (!url.isBlank() && !ofApplication) {
      throw new FailureAnalyzedException(
          prefix + "url does not name a PostgreSQL database.",
          "Write it as jdbc:postgresql://host:5432/database, or leave it out for SQLite in orrery.store.directory.");
    }
    return new Database(new StoreLocation.Folder(Path.of(settings.directory()), false));
  }

  @Bean
  WorldStore orreryStore(Database database) {
    return new WorldStore(
        database, new Retention(settings.keptTicks(), settings.historySize().toBytes()));
  }

  @Bean
  Receipts orreryReceipts(Database database) {
    return new Receipts(database);
  }

  @Bean
  Idempotency orreryIdempotency(Receipts receipts) {
    return new Idempotency(receipts);
  }

  @Bean
  WorldArchive orreryArchive(
      WorldFactory factory,
      WorldStore store,
      Receipts receipts,
      Heap heap,
      ObjectProvider<PausedStart> paused) {
    return new WorldArchive(
        factory,
        store,
        receipts,
        heap,
        new WorldArchive.Settings(
            settings.enabled(),
            paused.getIfAvailable() != null,
            settings.onMismatch() == OrreryProperties.Store.OnMismatch.SALVAGE));
  }
}
