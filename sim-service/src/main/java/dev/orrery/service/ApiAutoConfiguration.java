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

/** Offers the bean {@link Orrery}, and makes the worlds that the configuration declares. */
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
    // This loader takes a bare path for a file, as people expect, and not for a web resource.
    ResourceLoader files = ApplicationResourceLoader.get(loader.getClassLoader());
    return new DeclaredWorlds(settings, calls, files, examples);
  }
}
