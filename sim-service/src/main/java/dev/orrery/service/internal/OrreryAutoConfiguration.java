package dev.orrery.service.internal;

import dev.orrery.ecs.WorldModule;
import dev.orrery.graph.GraphModule;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.service.internal.memory.Heap;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.service.internal.monitoring.WorldMeters;
import dev.orrery.service.internal.monitoring.WorldsEndpoint;
import dev.orrery.service.internal.monitoring.WorldsHealthIndicator;
import dev.orrery.service.internal.players.PlayerHost;
import dev.orrery.service.internal.rules.Examples;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.service.internal.streams.StreamSettings;
import dev.orrery.service.internal.streams.Streams;
import dev.orrery.service.internal.streams.Subscriptions;
import dev.orrery.service.internal.sweeps.NodeShare;
import dev.orrery.service.internal.sweeps.Sweeps;
import dev.orrery.service.internal.worlds.LocalWorlds;
import dev.orrery.service.internal.worlds.WorldArchive;
import dev.orrery.service.internal.worlds.WorldFactory;
import dev.orrery.service.internal.worlds.WorldListener;
import dev.orrery.service.internal.worlds.WorldRegistry;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.model.MotionModule;
import dev.orrery.spec.internal.model.WorldLimits;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/**
 * Configures the beans that run worlds, with or without a web server. A world spec can ask for any
 * {@link WorldModule} bean by the module's name.
 */
@AutoConfiguration
@EnableConfigurationProperties(OrreryProperties.class)
@Import({StoreConfiguration.class, RoutesConfiguration.class, Examples.class, WorldsEndpoint.class})
public final class OrreryAutoConfiguration {
  private final OrreryProperties properties;

  OrreryAutoConfiguration(OrreryProperties properties) {
    this.properties = properties;
  }

  @Bean
  WorldModule orreryHierarchyModule() {
    return new HierarchyModule();
  }

  @Bean
  WorldModule orreryGraphModule() {
    return new GraphModule();
  }

  @Bean
  WorldModule orreryMotionModule() {
    return new MotionModule();
  }

  @Bean
  Heap orreryHeap() {
    return Heap.limitedTo(properties.limits().memoryBytes());
  }

  @Bean
  MemoryAccount orreryMemoryAccount(Heap heap) {
    return new MemoryAccount(heap);
  }

  @Bean
  WorldLimits orreryWorldLimits(Heap heap) {
    OrreryProperties.Limits limits = properties.limits();
    return new WorldLimits(
        limits.entities(),
        limits.components(),
        limits.rules(),
        limits.expressionLength(),
        limits.expressionDepth(),
        (world, definitions) -> new WorldMemoryGuard(world, heap, definitions));
  }

  @Bean
  WorldFactory orreryWorldFactory(List<WorldModule> modules, WorldLimits limits) {
    return new WorldFactory(modules, limits);
  }

  @Bean
  WorldRegistry orreryWorldRegistry(
      WorldArchive archive,
      Heap heap,
      MemoryAccount memory,
      Streams streams,
      Subscriptions subscriptions,
      ObjectProvider<MeterRegistry> registry) {
    List<WorldListener.Factory> listeners =
        new ArrayList<>(List.of(streams, subscriptions, PlayerHost.factory(streams)));
    registry.ifAvailable(
        meters -> listeners.add(new WorldMeters(meters, properties.metrics().taggedWorlds())));
    OrreryProperties.Scheduler scheduler = properties.scheduler();
    // Use more threads than cores, so that the operating system time-slices the worlds when a tick
    // is slow.
    int threads =
        Objects.requireNonNullElse(
            scheduler.threads(), Math.max(4, 2 * Runtime.getRuntime().availableProcessors()));
    return new WorldRegistry(
        archive,
        heap,
        memory,
        listeners,
        new WorldRegistry.Settings(
            threads,
            properties.limits().worlds(),
            scheduler.mailboxSize(),
            properties.store().sleepAfter()));
  }

  @Bean
  LocalWorlds orreryWorlds(WorldArchive archive, WorldRegistry registry, MemoryAccount memory) {
    return new LocalWorlds(archive, registry, memory);
  }

  @Bean
  Sweeps orrerySweeps(
      Database database,
      WorldStore store,
      WorldFactory factory,
      WorldRegistry worlds,
      ObjectProvider<Peers> peers) {
    Peers cluster = peers.getIfAvailable(() -> () -> NodeShare.ALL);
    return new Sweeps(database, store.snapshots(), factory, worlds::busyCount, cluster::share);
  }

  @Bean
  Streams orreryStreams(MemoryAccount memory) {
    OrreryProperties.Streams streams = properties.streams();
    long total =
        streams.totalBufferSize() == null
            ? Runtime.getRuntime().maxMemory() / 8
            : streams.totalBufferSize().toBytes();
    return new Streams(
        memory,
        new StreamSettings(
            properties.limits().streams(),
            streams.bufferSize().toBytes(),
            total,
            streams.heartbeat(),
            streams.resumeWindow(),
            streams.compressionMemory().toBytes()));
  }

  @Bean
  Subscriptions orrerySubscriptions(MemoryAccount memory) {
    return new Subscriptions(memory, properties.limits().streams());
  }

  @Bean
  DocumentLimits orreryDocumentLimits() {
    OrreryProperties.Limits limits = properties.limits();
    return new DocumentLimits(limits.bodySize().toBytes(), limits.nesting(), limits.stringLength());
  }

  @Bean
  WorldsHealthIndicator worldsHealthIndicator(WorldRegistry worlds) {
    return new WorldsHealthIndicator(worlds);
  }
}
