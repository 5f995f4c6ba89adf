package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.spec.internal.model.GroupSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns each flush into the events of one topic in one world. Only the world's turn uses it. */
final class Watch {

  private final Simulation simulation;
  private final Topic topic;

  private final Lease lease;
  private @Nullable GroupSpec group;

  // Definitions may change so that the topic is wrong. Then nothing matches until they change
  // again.
  private @Nullable Lens lens;
  private String breakage = "";
  private long brokenVersion;

  private Watch(Simulation simulation, Topic topic, Lease lease) {
    this.simulation = simulation;
    this.topic = topic;
    this.lease = lease;
    this.group = currentGroup();
  }

  /** Refuses a topic that is wrong in this world. */
  Watch(Simulation simulation, Topic topic, MemoryAccount memory) {
    this(simulation, topic, memory.open());
    try {
      lens = new Lens(simulation, topic);
      lease.resize(lens.bytes());
    } catch (RuntimeException refusal) {
      close();
      throw refusal;
    }
  }

  /** A watch in which nothing matches for as long as its topic is wrong. */
  static Watch evenIfWrong(Simulation simulation, Topic topic, MemoryAccount memory) {
    Watch watch = new Watch(simulation, topic, memory.open());
    watch.refocus();
    return watch;
  }

  boolean isWrong() {
    return lens == null;
  }

  private @Nullable GroupSpec currentGroup() {
    String name = topic.filter().group();
    return name == null ? null : simulation.filters().groups().all().get(name);
  }

  /** Publishes what the last flush brought. */
  void flushed(List<Event> emitted, Consumer<List<Event>> publish) {
    boolean redefined =
        (lens == null ? brokenVersion != simulation.context().version() : lens.haveTypesChanged())
            || !Objects.equals(group, currentGroup());
    List<Delta> deltas = List.of();
    try {
      deltas = lens == null ? deltas : lens.drain();
    } catch (WorldException whereFailed) {
      redefined = true;
    }
    long tick = simulation.world().getTick();
    List<Event> after = new ArrayList<>(topic.emits() ? emitted : List.of());
    if (!deltas.isEmpty() || !after.isEmpty()) {
      // No sync if a type has grown: the holders that did not change lack its new field so far.
      if (!redefined) {
        after.add(Event.sync(tick));
      }
      publish.accept(new Batch<>(List.of(), deltas, delta -> Event.of(tick, delta), after));
    }
    if (redefined) {
      refocus();
      publish.accept(resetEvents());
    }
    lease.record(lens == null ? 0 : lens.bytes());
  }

  /**
   * Refuses a topic that is still wrong, or begins to follow it again. A {@code where} that passed
   * a limit can be mended by a change of data, but is too costly to try at every flush.
   */
  void mend(Consumer<List<Event>> publish) {
    if (lens == null) {
      lens = new Lens(simulation, topic);
      publish.accept(resetEvents());
    }
  }

  private List<Event> resetEvents() {
    return opening("definition", simulation.world().capture(List.of()));
  }

  /** A reset, an add for each of these entities, and a sync. */
  List<Event> opening(String reason, Capture state) {
    long tick = simulation.world().getTick();
    return new Batch<>(
        List.of(Event.reset(tick, reason, warnings())),
        state,
        entity -> Event.add(tick, entity),
        List.of(Event.sync(tick)));
  }

  private void refocus() {
    stopObserving();
    group = currentGroup();
    try {
      lens = new Lens(simulation, topic);
    } catch (WorldException wrong) {
      boolean deleted = topic.filter().group() != null && group == null;
      breakage =
          deleted
              ? "The group '" + topic.filter().group() + "' was deleted, so nothing matches."
              : "Nothing matches any more. " + wrong.getMessage();
      brokenVersion = simulation.context().version();
    }
  }

  List<String> warnings() {
    return lens == null ? List.of(breakage) : lens.warnings();
  }

  /** The shown components of every match. */
  Capture capture() {
    return lens == null ? simulation.world().capture(List.of()) : lens.capture();
  }

  /** Lets go of its memory once the world is gone, whose observers need no closing. */
  void abandon() {
    lease.close();
  }

  void close() {
    stopObserving();
    lease.close();
  }

  private void stopObserving() {
    if (lens != null) {
      lens.close();
      lens = null;
    }
  }
}
