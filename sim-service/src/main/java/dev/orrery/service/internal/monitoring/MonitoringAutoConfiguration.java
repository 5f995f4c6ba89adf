package dev.orrery.service.internal.monitoring;

import dev.orrery.service.internal.store.Store;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;

/** Shows the store in Actuator. */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
final class MonitoringAutoConfiguration {
  @Bean
  StoreHealthIndicator worldStoreHealthIndicator(Store store) {
    return new StoreHealthIndicator(store);
  }

  @Bean
  MeterBinder orreryStoreMeters(Store store) {
    return registry ->
        Gauge.builder("orrery.store.away", () -> store.isAway() ? 1 : 0)
            .description("1 while the store takes no writes")
            .register(registry);
  }
}
