package dev.orrery.service.internal.settings;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Checks the settings under {@code orrery} before any bean is made. */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class SettingsAutoConfiguration {
  SettingsAutoConfiguration() {}

  @Bean
  static SettingsCheck orrerySettingsCheck(Environment environment) {
    return new SettingsCheck(environment);
  }
}
