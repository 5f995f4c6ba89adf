package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.Change;
import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.spec.internal.model.GroupSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns each flush into the events of one topic in one world. Only the world's turn uses it. */
final class TopicObserver {

  private static final long SUSPENSION_SECONDS = 10;

  private final Simulation simulation;
  private final Topic topic;

  private final Lease lease;
  private @Nullable GroupSpec group;

  // Definitions may change so that the topic is wrong. Then nothing matches until they change
  // again.
  private @Nullable ResolvedTopic resolved;
  private String breakage = "";
  private long brokenVersion;
  private String lastReason = "definition";

  /** When it may follow the world again; null unless it has been suspended. */
  private @Nullable Long suspendedUntil;

  private TopicObserver(Simulation simulation, Topic topic, Lease lease) {
    this.simulation = simulation;
    this.topic = topic;
    this.lease = lease;
    this.group = currentGroup();
  }

  /** Refuses a topic that is wrong in this world. */
  TopicObserver(Simulation simulation, Topic topic, MemoryAccount memory) {
    this(simulation, topic, memory.open());
    try {
      resolved = new ResolvedTopic(simulation, topic);
      lease.resize(resolved.bytes());
    } catch (RuntimeException refusal) {
      close();
      throw refusal;
    }
  }

  /** A watch in which nothing matches for as long as its topic is wrong. */
  static TopicObserver evenIfWrong(Simulation simulation, Topic topic, MemoryAccount memory) {
    TopicObserver watch = new TopicObserver(simulation, topic, memory.open());
    watch.refocus();
    return watch;
  }

  boolean isWrong() {
    return resolved == null;
  }

  private @Nullable GroupSpec currentGroup() {
    String name = topic.filter().group();
    return name == null ? null : simulation.filters().groups().all().get(name);
  }

  /** How many changes the last flush has brought it to look at. */
  int changedCount() {
    return resolved == null ? 0 : resolved.changedCount();
  }

  /** Publishes what the last flush brought. Whatever that costs, it does not fail the world. */
  void flushed(List<Event> emitted, Consumer<List<Event>> publish) {
    try {
      publishChanges(emitted, publish);
      lease.resize(resolved == null ? 0 : resolved.bytes());
    } catch (NoRoomException | WorldException | OutOfMemoryError e) {
      suspend("There was not enough memory for this stream's events.", publish);
    }
  }

  private void publishChanges(List<Event> emitted, Consumer<List<Event>> publish) {
    boolean redefined = isOutdated();
    List<Change> changes = List.of();
    try {
      changes = resolved == null ? changes : resolved.shownChanges();
    } catch (WorldException whereFailed) {
      redefined = true;
    }
    long tick = simulation.world().getTick();
    List<Event> after = new ArrayList<>(emitted);
    after.removeIf(event -> !topic.shows((Emitted) event.subject()));
    if (!changes.isEmpty() || !after.isEmpty()) {
      // No sync if a type has grown: the holders that did not change lack its new field so far.
      if (!redefined) {
        after.add(Event.sync(tick));
      }
      publish.accept(
          new EventBatch<>(
              List.of(), changes, change -> Event.of(tick, change, topic.old()), after));
    }
    if (redefined) {
      lastReason = suspendedUntil == null ? "definition" : "overload";
      suspendedUntil = null;
      refocus();
      publish.accept(resetEvents());
    }
  }

  private boolean isOutdated() {
    if (suspendedUntil != null) {
      return !isSuspended();
    }
    return (resolved == null
            ? brokenVersion != simulation.definitionsVersion()
            : resolved.isOutdated())
        || !Objects.equals(group, currentGroup());
  }

  /** Whether it has been suspended, and has not begun anew since. */
  boolean awaitsReturn() {
    return suspendedUntil != null;
  }

  private boolean isSuspended() {
    return suspendedUntil != null && suspendedUntil - System.nanoTime() > 0;
  }

  /** Has nothing match for a while, and tells the readers why. */
  void suspend(String why, Consumer<List<Event>> publish) {
    stopObserving();
    lease.record(0);
    // Spread out, so that those suspended together do not all come back in one tick.
    suspendedUntil =
        System.nanoTime()
            + (long)
                (ThreadLocalRandom.current().nextDouble(1, 2)
                    * TimeUnit.SECONDS.toNanos(SUSPENSION_SECONDS));
    lastReason = "overload";
    breakage =
        "%s Nothing matches for %d to %d seconds. Narrow its filter, or use frames."
            .formatted(why, SUSPENSION_SECONDS, 2 * SUSPENSION_SECONDS);
    publish.accept(resetEvents());
  }

  /** The reason of the last reset that it has published. */
  String lastReason() {
    return lastReason;
  }

  /**
   * Refuses a topic that is still wrong, or begins to follow it again. A {@code where} that passed
   * a limit can be mended by a change of data, but is too costly to try at every flush.
   */
  void mend(Consumer<List<Event>> publish) {
    if (resolved == null && !isSuspended()) {
      resolved = new ResolvedTopic(simulation, topic);
      suspendedUntil = null;
      publish.accept(resetEvents());
    }
  }

  private List<Event> resetEvents() {
    return opening(lastReason, simulation.world().capture(List.of()));
  }

  /** A reset, an add for each of these entities, and a sync. */
  List<Event> opening(String reason, Capture state) {
    long tick = simulation.world().getTick();
    return new EventBatch<>(
        List.of(Event.reset(tick, reason, warnings())),
        state,
        entity -> Event.add(tick, entity),
        List.of(Event.sync(tick)));
  }

  private void refocus() {
    stopObserving();
    group = currentGroup();
    try {
      resolved = new ResolvedTopic(simulation, topic);
    } catch (WorldException wrong) {
      boolean deleted = topic.filter().group() != null && group == null;
      breakage =
          deleted
              ? "The group '" + topic.filter().group() + "' was deleted, so nothing matches."
              : "Nothing matches any more. " + wrong.getMessage();
      brokenVersion = simulation.definitionsVersion();
    }
  }

  List<String> warnings() {
    return resolved == null ? List.of(breakage) : resolved.warnings();
  }

  /** The shown components of every match. */
  Capture capture() {
    return resolved == null ? simulation.world().capture(List.of()) : resolved.capture();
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
    if (resolved != null) {
      resolved.close();
      resolved = null;
    }
  }
}
