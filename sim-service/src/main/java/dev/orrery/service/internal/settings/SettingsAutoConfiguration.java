package dev.orrery.service.internal.settings;

import dev.orrery.service.internal.access.AccessProperties;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Checks the settings under {@code orrery} before any bean is made. */
@AutoConfiguration
// Register the access settings even without a web server, so that the same configuration file works
// with and without
// one.
@EnableConfigurationProperties(AccessProperties.class)
public final class SettingsAutoConfiguration {
  SettingsAutoConfiguration() {}

  @Bean
  static SettingsCheck orrerySettingsCheck(Environment environment) {
    return new SettingsCheck(environment);
  }
}
