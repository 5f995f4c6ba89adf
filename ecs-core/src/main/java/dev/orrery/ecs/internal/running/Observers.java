package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.Registration;
import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.internal.changes.ChangeCollector;
import dev.orrery.ecs.internal.changes.ChangeSet;
import dev.orrery.ecs.internal.changes.Changes;
import dev.orrery.ecs.internal.changes.SharedChanges;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.writes.CommandApplier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Delivers changes at a flush: in rounds until the world is quiet, and then to the streams. */
public final class Observers {
  private static final int MAX_ROUNDS = 16;

  /** When in a flush an observer is told. */
  public enum Phase {
    BEFORE_DELIVERY,
    ROUND,
    END
  }

  /** The code of an observer. */
  public interface Callback {
    /** Is told of the change at an index; or, once and with 0, of all if it {@link #takesAll}. */
    void accept(ChangeSet changes, int index);

    default boolean takesAll() {
      return false;
    }
  }

  /** One observer: the collector of its changes, and the code that is told of them. */
  private final class Listener implements Registration {
    final Phase phase;
    final String name;
    final ChangeCollector collector;
    final Callback callback;
    boolean closed;

    Listener(Phase phase, String name, ChangeCollector collector, Callback callback) {
      this.phase = phase;
      this.name = name;
      this.collector = collector;
      this.callback = callback;
    }

    @Override
    public void close() {
      guard.checkAlone("close an observer");
      if (!closed) {
        closed = true;
        listeners = listeners.stream().filter(other -> other != this).toList();
        collector.stop();
      }
    }
  }

  private record Delivery(Listener listener, ChangeSet changes) {}

  /** The changes for streams, which their host asks for after a flush. */
  public final SharedChanges shared;

  private final ThreadGuard guard;
  private final Storage storage;
  private final Changes changes;
  private final CommandApplier commands;
  private final EventQueue events;
  private final Clock clock;

  /** Replaced, never changed, so that a callback may add and close listeners. */
  private List<Listener> listeners = List.of();

  private @Nullable SystemFailedException failure;

  public Observers(
      ThreadGuard guard,
      Storage storage,
      Changes changes,
      CommandApplier commands,
      EventQueue events,
      Clock clock) {
    this.shared = new SharedChanges(storage, changes);
    this.guard = guard;
    this.storage = storage;
    this.changes = changes;
    this.commands = commands;
    this.events = events;
    this.clock = clock;
  }

  public Registration add(
      Phase phase, String name, ChangeCollector.Interest interest, Callback callback) {
    guard.checkMayListen("add an observer");
    if (commands.hasOpenQuery()) {
      throw new IllegalStateException(
          "Cannot add an observer while a query is open. Add it before or after the query.");
    }
    Listener listener =
        new Listener(phase, name, new ChangeCollector(storage, changes, interest), callback);
    listeners = Stream.concat(listeners.stream(), Stream.of(listener)).toList();
    listener.collector.start();
    storage.undo.push(listener::close);
    return listener;
  }

  /** Returns the first failure. One does not keep the other listeners from being told. */
  @Nullable SystemFailedException flush() {
    failure = null;
    if (!listeners.isEmpty()) {
      deliverRounds();
    }
    guard.refusingWrites(
        "onFlush only reads, and so does onEmit. Use onAny to write.", this::deliverLast);
    return failure;
  }

  private void deliverRounds() {
    Set<String> writers = new LinkedHashSet<>();
    for (int round = 0; ; round++) {
      for (Listener listener : listeners) {
        if (listener.phase == Phase.BEFORE_DELIVERY && !listener.closed) {
          tellAndNoteWriter(new Delivery(listener, listener.collector.drain()), writers);
        }
      }
      List<Delivery> deliveries = drain(Phase.ROUND);
      if (deliveries.isEmpty() && isQuiet(Phase.BEFORE_DELIVERY)) {
        return;
      }
      if (round == MAX_ROUNDS) {
        fail(restless(writers));
        return;
      }
      writers.clear();
      deliveries.forEach(delivery -> tellAndNoteWriter(delivery, writers));
    }
  }

  private void deliverLast() {
    drain(Phase.END).forEach(this::tell);
    events.deliver(
        (callback, emitted) -> {
          try {
            callback.accept(emitted);
          } catch (Throwable thrown) {
            fail(SystemFailedException.threw("Observer", "onEmit", clock.tick, thrown));
          }
        });
  }

  /** Whether a flush would have nothing to tell those listeners that may write. */
  public boolean haveHeardAll() {
    return isQuiet(Phase.BEFORE_DELIVERY) && isQuiet(Phase.ROUND);
  }

  private boolean isQuiet(Phase phase) {
    for (Listener listener : listeners) {
      if (listener.phase == phase && !listener.collector.isQuiet()) {
        return false;
      }
    }
    return true;
  }

  private List<Delivery> drain(Phase phase) {
    List<Delivery> deliveries = new ArrayList<>();
    for (Listener listener : listeners) {
      ChangeSet drained = listener.phase == phase ? listener.collector.drain() : ChangeSet.EMPTY;
      if (drained.size() > 0) {
        deliveries.add(new Delivery(listener, drained));
      }
    }
    return deliveries;
  }

  private void tellAndNoteWriter(Delivery delivery, Set<String> writers) {
    long before = changes.reports();
    tell(delivery);
    clock.afterWriter.accept(delivery.listener.name);
    if (changes.reports() != before) {
      writers.add(delivery.listener.name);
    }
  }

  private void tell(Delivery delivery) {
    Listener listener = delivery.listener;
    int size = delivery.changes.size();
    int calls = listener.callback.takesAll() ? Math.min(1, size) : size;
    for (int i = 0; i < calls && !listener.closed; i++) {
      try {
        listener.callback.accept(delivery.changes, i);
      } catch (Throwable thrown) { // Kotlin throws checked exceptions unannounced.
        if (failure == null) {
          failure = SystemFailedException.threw("Observer", listener.name, clock.tick, thrown);
        }
      }
    }
  }

  private void fail(SystemFailedException first) {
    failure = failure == null ? first : failure;
  }

  private SystemFailedException restless(Set<String> writers) {
    return new SystemFailedException(
        writers.stream().findFirst().orElse("observers"),
        clock.tick,
        "Observers were still writing after %d rounds in tick %d: %s. Let them stop at a fixed point."
            .formatted(MAX_ROUNDS, clock.tick, String.join(", ", writers)),
        null);
  }
}
