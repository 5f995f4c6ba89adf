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

/**
 * Turns each flush of a world into the events of one {@link Topic}. Only the thread that is running
 * the world uses it.
 *
 * <p>When definitions change, it resolves the topic again and publishes a reset. Nothing matches
 * while the topic is invalid, or while the observer is suspended for using too much time or memory.
 */
final class TopicObserver {

  private static final long SUSPENSION_SECONDS = 10;

  private final Simulation simulation;
  private final Topic topic;

  private final Lease lease;
  private @Nullable GroupSpec group;

  // This is null while suspended, or if changed definitions have made the topic invalid. In the
  // latter case, nothing
  // matches until they change again.
  private @Nullable ResolvedTopic resolved;
  private String breakage = "";
  private long brokenVersion;
  private String lastReason = "definition";

  /**
   * The {@code System.nanoTime()} at which the suspension ends, or null if the observer is not
   * suspended.
   */
  private @Nullable Long suspendedUntil;

  private TopicObserver(Simulation simulation, Topic topic, Lease lease) {
    this.simulation = simulation;
    this.topic = topic;
    this.lease = lease;
    this.group = currentGroup();
  }

  /** Starts observing, or throws if the topic is invalid in this world. */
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

  /**
   * Creates an observer that accepts an invalid topic, and matches nothing until the topic becomes
   * valid.
   */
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

  /** Returns how many changes it had to examine for the last flush. */
  int changedCount() {
    return resolved == null ? 0 : resolved.changedCount();
  }

  /**
   * Publishes the events of the last flush. If that exceeds a limit or the available memory, the
   * observer is suspended and the world does not fail.
   */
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
      // Send no sync after a redefinition. If a type has gained a field, the client does not yet
      // have it for the
      // entities that did not change.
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

  /** Returns whether the observer was suspended and has not resumed yet. */
  boolean awaitsReturn() {
    return suspendedUntil != null;
  }

  private boolean isSuspended() {
    return suspendedUntil != null && suspendedUntil - System.nanoTime() > 0;
  }

  /** Stops observing for a while, and publishes a reset that tells the readers why. */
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

  /** Returns the reason of the last reset that was published. */
  String lastReason() {
    return lastReason;
  }

  /**
   * Tries to resolve an invalid topic again, and throws if it is still invalid. A {@code where}
   * condition that exceeded a limit may work again after the data has changed, but is too expensive
   * to retry at every flush.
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

  /**
   * Returns the events that start a stream: a reset, an add for each captured entity, and a sync.
   */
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

  /** Captures the selected components of all matching entities. */
  Capture capture() {
    return resolved == null ? simulation.world().capture(List.of()) : resolved.capture();
  }

  /**
   * Releases the memory lease after the world has closed. The observers of a closed world need not
   * be closed.
   */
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
