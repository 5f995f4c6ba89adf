package dev.orrery.service.internal.monitoring;

import dev.orrery.ecs.ScheduledSystem;
import dev.orrery.service.internal.streams.Feeds;
import dev.orrery.service.internal.worlds.RunningWorld;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.service.internal.worlds.WorldListener;
import dev.orrery.spec.internal.rules.Probes;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The meters of worlds. Worlds past a cap share one tag value, so that series stay bounded. */
public final class WorldMeters implements WorldListener.Factory {
  /** No world can have this name. */
  static final String OTHER = "_other";

  private final MeterRegistry registry;
  private final int maxTags;
  private final Map<String, MeterGroup> groups = new HashMap<>();
  private final Set<RunningWorld> all = ConcurrentHashMap.newKeySet();

  /** Gives up to {@code maxTags} worlds a tag value of their own. */
  public WorldMeters(MeterRegistry registry, int maxTags) {
    this.registry = registry;
    this.maxTags = maxTags;
    for (WorldInfo.Status status : WorldInfo.Status.values()) {
      Gauge.builder(
              "orrery.worlds", () -> all.stream().filter(w -> w.info().status() == status).count())
          .description("Worlds")
          .tag("status", status.toString())
          .register(registry);
    }
  }

  @Override
  public synchronized WorldListener listenTo(RunningWorld world) {
    String name = world.info().name();
    int tagged = groups.size() - (groups.containsKey(OTHER) ? 1 : 0);
    String tag = groups.containsKey(name) || tagged < maxTags ? name : OTHER;
    MeterGroup group = groups.computeIfAbsent(tag, key -> new MeterGroup(registry, key));
    all.add(world);
    group.members.add(world);
    return new Recorder(world, tag, group);
  }

  private synchronized void forget(RunningWorld world, String tag, MeterGroup group) {
    all.remove(world);
    group.members.remove(world);
    if (group.members.isEmpty()) {
      groups.remove(tag);
      group.unregister();
    }
  }

  private final class Recorder implements WorldListener {
    private final RunningWorld world;
    private final String tag;
    private final MeterGroup group;
    private final Map<ScheduledSystem, Long> recordedNanos = new WeakHashMap<>();
    private long recordedEvents;
    private @Nullable List<String> shownProbes;

    Recorder(RunningWorld world, String tag, MeterGroup group) {
      this.world = world;
      this.tag = tag;
      this.group = group;
      followProbes();
    }

    /** The probes of different worlds do not add up, so the shared tag has none. */
    private void followProbes() {
      Probes probes = world.simulation().probes();
      List<String> names = probes.names();
      if (!names.equals(shownProbes) && !tag.equals(OTHER)) {
        shownProbes = names;
        group.showProbes(probes, names);
      }
    }

    @Override
    public void flushed() {
      long events = world.listener(Feeds.class).eventCount();
      group.events.increment((double) (events - recordedEvents));
      recordedEvents = events;
      followProbes();
    }

    @Override
    public void ticked(long nanos) {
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
      forget(world, tag, group);
    }
  }
}
