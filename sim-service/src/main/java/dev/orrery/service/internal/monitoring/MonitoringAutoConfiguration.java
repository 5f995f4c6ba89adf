package dev.orrery.service.internal.monitoring;

import dev.orrery.service.internal.memory.Heap;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.store.WorldStore;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.Supplier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Configures the Actuator health indicator and the meters for the store and for memory use. */
@AutoConfiguration
final class MonitoringAutoConfiguration {
  @Bean
  StoreHealthIndicator worldStoreHealthIndicator(WorldStore store) {
    return new StoreHealthIndicator(store);
  }

  @Bean
  MeterBinder orreryMemoryMeters(Heap heap, MemoryAccount account) {
    return registry -> {
      bytes(
          "orrery.memory.worlds",
          "What counts towards the limit on worlds",
          heap::countedBytes,
          registry);
      bytes(
          "orrery.memory.worlds.limit", "Past this, no world may grow", heap::limitBytes, registry);
      bytes(
          "orrery.memory.requests",
          "What requests, streams and caches hold",
          account::heldBytes,
          registry);
      bytes(
          "orrery.memory.requests.limit",
          "What requests, streams and caches share",
          account::capacity,
          registry);
    };
  }

  private static void bytes(
      String name, String description, Supplier<Number> value, MeterRegistry registry) {
    Gauge.builder(name, value).description(description).baseUnit("bytes").register(registry);
  }

  @Bean
  MeterBinder orreryStoreMeters(WorldStore store) {
    return registry ->
        Gauge.builder("orrery.store.away", () -> store.isAway() ? 1 : 0)
            .description("1 while the store takes no writes")
            .register(registry);
  }
}
