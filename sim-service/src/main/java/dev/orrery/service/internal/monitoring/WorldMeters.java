package dev.orrery.service.internal.monitoring;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.ScheduledSystem;
import dev.orrery.service.internal.streams.EventFeeds;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldEntry;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.service.internal.worlds.WorldListener;
import dev.orrery.spec.internal.rules.Probes;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Publishes Micrometer meters for worlds. To bound the number of time series, worlds beyond a
 * configured count share one tag value.
 */
public final class WorldMeters implements WorldListener.Factory {
  /** The shared tag value, which is not a valid world name. */
  static final String OTHER = "_other";

  private final MeterRegistry registry;
  private final int maxTags;
  private final Map<String, MeterGroup> groups = new HashMap<>();
  private final Map<WorldEntry, String> tags = new ConcurrentHashMap<>();

  /** Gives up to {@code maxTags} worlds a tag value of their own. */
  public WorldMeters(MeterRegistry registry, int maxTags) {
    this.registry = registry;
    this.maxTags = maxTags;
    for (WorldInfo.Status status : WorldInfo.Status.values()) {
      Gauge.builder(
              "orrery.worlds",
              () -> tags.keySet().stream().filter(w -> w.info().status() == status).count())
          .description("Worlds")
          .tag("status", status.toString())
          .register(registry);
    }
    Gauge.builder(
            "orrery.worlds.asleep",
            () -> tags.keySet().stream().filter(w -> w.running() == null).count())
        .description("Worlds that are not in memory")
        .register(registry);
  }

  @Override
  public synchronized void added(WorldEntry world) {
    int tagged = groups.size() - (groups.containsKey(OTHER) ? 1 : 0);
    String tag = groups.containsKey(world.name()) || tagged < maxTags ? world.name() : OTHER;
    tags.put(world, tag);
    groups.computeIfAbsent(tag, key -> new MeterGroup(registry, key)).members.add(world);
  }

  @Override
  public synchronized WorldListener listenTo(WorldEntry entry, RunningWorld world) {
    String tag = tags.get(entry);
    // A world without a tag has just been removed and is about to be closed, so it needs no meters.
    return tag == null
        ? reason -> {}
        : new Recorder(entry, world, tag, requireNonNull(groups.get(tag)));
  }

  @Override
  public synchronized void removed(WorldEntry world) {
    String tag = tags.remove(world);
    MeterGroup group = tag == null ? null : groups.get(tag);
    if (group != null && group.members.remove(world) && group.members.isEmpty()) {
      groups.remove(tag);
      group.unregister();
    }
  }

  private static final class Recorder implements WorldListener {
    private final WorldEntry entry;
    private final RunningWorld world;
    private final String tag;
    private final MeterGroup group;
    private final Map<ScheduledSystem, Long> recordedNanos = new WeakHashMap<>();
    private long recordedEvents;
    private @Nullable List<String> shownProbes;

    Recorder(WorldEntry entry, RunningWorld world, String tag, MeterGroup group) {
      this.entry = entry;
      this.world = world;
      this.tag = tag;
      this.group = group;
      followProbes();
    }

    /**
     * Updates the probe gauges if the world's probes have changed. The shared tag has none, because
     * probes of different worlds cannot be summed.
     */
    private void followProbes() {
      Probes probes = world.simulation().probes();
      List<String> names = probes.names();
      if (!names.equals(shownProbes) && !tag.equals(OTHER)) {
        shownProbes = names;
        group.showProbes(probes::latest, names);
      }
    }

    @Override
    public void flushed() {
      long events = world.listener(EventFeeds.class).eventCount();
      group.events.increment((double) (events - recordedEvents));
      recordedEvents = events;
      followProbes();
    }

    @Override
    public void ticked(long nanos, long droppedTicks) {
      if (droppedTicks > 0) {
        group.droppedTicks.increment((double) droppedTicks);
      }
      group.ticks.record(nanos, TimeUnit.NANOSECONDS);
      for (ScheduledSystem system : world.simulation().world().getSystems()) {
        long total = system.getTotalNanos();
        long spent = total - Objects.requireNonNullElse(recordedNanos.put(system, total), 0L);
        if (spent > 0) {
          group.system(system.getName()).record(spent, TimeUnit.NANOSECONDS);
        }
      }
    }

    @Override
    public void closed(String reason) {
      // When a world goes to sleep, freeze its gauges at their last values, so that they do not
      // keep the world on the
      // heap.
      if (shownProbes != null && entry.running() == null) {
        Map<String, Double> last = new HashMap<>();
        shownProbes.forEach(name -> last.put(name, world.simulation().probes().latest(name)));
        group.showProbes(name -> last.getOrDefault(name, Double.NaN), shownProbes);
      }
    }
  }
}
