package dev.orrery.cluster.internal;

import dev.orrery.service.internal.OrreryAutoConfiguration;
import dev.orrery.service.internal.OrreryProperties;
import dev.orrery.service.internal.http.BodyIntake;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.service.internal.streams.Streams;
import dev.orrery.service.internal.worlds.LocalWorlds;
import dev.orrery.service.internal.worlds.WorldArchive;
import dev.orrery.service.internal.worlds.Worlds;
import jakarta.servlet.DispatcherType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;

/** Configures the beans that turn the service into a cluster node. */
@AutoConfiguration(before = OrreryAutoConfiguration.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@EnableConfigurationProperties(ClusterProperties.class)
@Import({
  ClusterStore.class,
  ClusterLease.class,
  SlotReconciler.class,
  NodeClient.class,
  ClusterWorldList.class,
  ClusterMembership.class,
  Forwarder.class,
  ClusterEndpoint.class
})
public final class ClusterAutoConfiguration {
  ClusterAutoConfiguration() {}

  @Bean
  @Primary
  Worlds orreryClusterWorlds(
      LocalWorlds local,
      WorldArchive archive,
      WorldStore store,
      ClusterStore shared,
      ClusterMembership membership,
      OrreryProperties properties) {
    return new ClusterWorlds(
        local, archive, store, shared, membership::announce, properties.limits().worlds());
  }

  /** Reports the node as out of service unless it is a full member of the cluster. */
  @Bean
  HealthIndicator clusterHealthIndicator(ClusterMembership membership) {
    return () -> (membership.isUp() ? Health.up() : Health.outOfService()).build();
  }

  /**
   * Registers the router as the last filter, so that a node forwards only requests that passed its
   * own access checks.
   */
  @Bean
  FilterRegistrationBean<Router> orreryRouter(
      SlotReconciler slots,
      Forwarder forwarder,
      ClusterWorldList worldList,
      Streams streams,
      BodyIntake intake) {
    Router router = new Router(slots, forwarder, worldList, streams, intake);
    FilterRegistrationBean<Router> registration = new FilterRegistrationBean<>(router);
    registration.addUrlPatterns("/api/worlds/*");
    registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
    return registration;
  }
}
