package dev.orrery.service.internal.monitoring;

import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldEntry;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/**
 * The Micrometer meters for one value of the {@code world} tag. They report on a single world, or
 * aggregate the worlds that share the overflow tag.
 */
final class MeterGroup {
  private static final int MAX_SYSTEMS = 32;
  private static final int MAX_PROBES = 32;

  final Set<WorldEntry> members = ConcurrentHashMap.newKeySet();
  final Timer ticks;
  final Counter events;
  final Counter droppedTicks;
  private final MeterRegistry registry;
  private final Tags tags;
  private final List<Meter> meters = new ArrayList<>();
  private final List<Meter> probes = new ArrayList<>();
  private final Map<String, Timer> systems = new ConcurrentHashMap<>();

  MeterGroup(MeterRegistry registry, String tag) {
    this.registry = registry;
    this.tags = Tags.of("world", tag);
    ticks =
        Timer.builder("orrery.tick.duration")
            .description("Time in ticks")
            .tags(tags)
            .register(registry);
    events =
        Counter.builder("orrery.events")
            .description("Events published")
            .tags(tags)
            .register(registry);
    droppedTicks =
        Counter.builder("orrery.ticks.dropped")
            .description("Ticks that were skipped to keep up")
            .tags(tags)
            .register(registry);
    meters.addAll(List.of(ticks, events, droppedTicks));
    add(
        Gauge.builder(
                "orrery.entities",
                () -> members.stream().mapToLong(w -> w.info().entityCount()).sum())
            .description("Entities"));
    add(
        Gauge.builder("orrery.streams", () -> each(RunningWorld::streamCount).sum())
            .description("Open streams"));
    add(
        Gauge.builder("orrery.tick.lag", () -> each(RunningWorld::lagNanos).max().orElse(0) / 1e9)
            .description("How late the last tick began")
            .baseUnit("seconds"));
  }

  private LongStream each(ToLongFunction<RunningWorld> measure) {
    return members.stream().map(WorldEntry::running).filter(Objects::nonNull).mapToLong(measure);
  }

  private void add(Gauge.Builder<?> gauge) {
    meters.add(gauge.tags(tags).register(registry));
  }

  Timer system(String name) {
    String tag =
        systems.containsKey(name) || systems.size() < MAX_SYSTEMS ? name : WorldMeters.OTHER;
    return systems.computeIfAbsent(
        tag,
        key ->
            Timer.builder("orrery.system.duration")
                .description("Time in a system")
                .tags(tags.and("system", key))
                .register(registry));
  }

  /** Replaces the probe gauges with one for each of the first {@link #MAX_PROBES} names. */
  synchronized void showProbes(ToDoubleFunction<String> latest, List<String> names) {
    probes.forEach(registry::remove);
    probes.clear();
    if (members.isEmpty()) {
      return;
    }
    for (String name : names.subList(0, Math.min(names.size(), MAX_PROBES))) {
      probes.add(
          Gauge.builder("orrery.probe", () -> latest.applyAsDouble(name))
              .description("The last sample")
              .tags(tags.and("probe", name))
              .register(registry));
    }
  }

  synchronized void unregister() {
    probes.forEach(registry::remove);
    meters.forEach(registry::remove);
    systems.values().forEach(registry::remove);
  }
}
