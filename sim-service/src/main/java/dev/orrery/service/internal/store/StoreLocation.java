package dev.orrery.service.internal.store;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The location of the store: either an SQLite folder or a PostgreSQL server. */
public sealed interface StoreLocation {
  /**
   * An SQLite file in a folder, which is made if it is missing.
   *
   * @param temporary whether the folder is deleted when the store closes
   */
  record Folder(Path path, boolean temporary) implements StoreLocation {
    Path databaseFile() {
      return path.resolve("orrery.db");
    }

    @Override
    public String toString() {
      return "the SQLite store in " + path.toAbsolutePath().normalize();
    }
  }

  /**
   * The schema {@code orrery} of a PostgreSQL database.
   *
   * @param shared whether other processes may use it, as the nodes of a cluster do
   */
  record Server(String url, @Nullable String username, @Nullable String password, boolean shared)
      implements StoreLocation {
    /** Describes the server without the URL's parameters, which may contain a password. */
    @Override
    public String toString() {
      return "the PostgreSQL store at " + url.split("\\?", -1)[0];
    }
  }
}
