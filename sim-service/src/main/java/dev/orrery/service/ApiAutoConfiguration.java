package dev.orrery.service;

import dev.orrery.service.internal.rules.Examples;
import dev.orrery.service.internal.streams.Subscriptions;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.document.DocumentLimits;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.io.ApplicationResourceLoader;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.io.ResourceLoader;

/**
 * Configures the {@link Orrery} bean, and the creation of the worlds that are declared under {@code
 * orrery.worlds}.
 */
@AutoConfiguration
@EnableConfigurationProperties(WorldsProperties.class)
final class ApiAutoConfiguration {
  @Bean
  Calls orreryCalls(Worlds worlds, Subscriptions subscriptions, DocumentLimits limits) {
    return new Calls(worlds, subscriptions, limits);
  }

  @Bean
  ApplicationEvents orreryApplicationEvents(
      AbstractApplicationContext context, Subscriptions subscriptions) {
    return new ApplicationEvents(context, subscriptions);
  }

  @Bean
  Orrery orrery(Calls calls) {
    return new Orrery(calls);
  }

  @Bean
  DeclaredWorlds orreryDeclaredWorlds(
      WorldsProperties settings, Calls calls, ResourceLoader loader, Examples examples) {
    // This loader resolves a path without a prefix as a file, as users expect, rather than as a web
    // resource.
    ResourceLoader files = ApplicationResourceLoader.get(loader.getClassLoader());
    return new DeclaredWorlds(settings, calls, files, examples);
  }
}
