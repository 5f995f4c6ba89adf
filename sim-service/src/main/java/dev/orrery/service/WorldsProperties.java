package dev.orrery.service;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The worlds to create at start-up.
 *
 * @param worlds Worlds by name, each made at start-up unless one of its name is stored.
 */
@ConfigurationProperties("orrery")
record WorldsProperties(@DefaultValue Map<String, Declared> worlds) {
  /**
   * The declaration of one world. The values of {@code paused}, {@code seed} and {@code resources}
   * override those in its spec.
   *
   * @param spec Where its spec is, such as classpath:town.yaml, file:town.yaml or example:boids.
   * @param replace Whether each start makes it anew, in place of the stored one.
   * @param paused Whether it starts paused.
   * @param seed Its seed.
   * @param resources Values of its resources.
   */
  record Declared(
      @Nullable String spec,
      @DefaultValue("false") boolean replace,
      @Nullable Boolean paused,
      @Nullable Long seed,
      @DefaultValue Map<String, String> resources) {}
}
