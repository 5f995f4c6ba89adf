package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Delivers changes at a flush: in rounds until the world is quiet, and then to the streams. */
final class Observers {
  private static final int MAX_ROUNDS = 16;

  /** When in a flush a listener is told. */
  enum Phase {
    BEFORE_DELIVERY,
    ROUND,
    END
  }

  /** A watcher, and the code that it tells: either of each change, or of all at once. */
  final class Listener implements Registration {
    private final Phase phase;
    private final String name;
    private final Watcher watcher;
    private final Consumer<Change> each;
    private final Consumer<List<Change>> all;
    private boolean closed;

    private Listener(
        Phase phase,
        String name,
        Watcher watcher,
        Consumer<Change> each,
        Consumer<List<Change>> all) {
      this.phase = phase;
      this.name = name;
      this.watcher = watcher;
      this.each = each;
      this.all = all;
    }

    @Override
    public void close() {
      engine.guard.checkAlone("close an observer");
      if (!closed) {
        closed = true;
        listeners = listeners.stream().filter(other -> other != this).toList();
        engine.storage.tables.removeWatcher(watcher);
      }
    }
  }

  private record Delivery(Listener listener, List<Change> changes) {}

  private final Engine engine;

  /** Replaced, never changed, so that a callback may add and close listeners. */
  private List<Listener> listeners = List.of();

  private @Nullable SystemFailedException failure;

  Observers(Engine engine) {
    this.engine = engine;
  }

  Registration add(
      Phase phase,
      String name,
      Watcher watcher,
      Consumer<Change> each,
      Consumer<List<Change>> all) {
    engine.guard.checkMayListen("add an observer");
    if (engine.commands.hasOpenQuery()) {
      throw new IllegalStateException(
          "Cannot add an observer while a query is open. Add it before or after the query.");
    }
    Listener listener = new Listener(phase, name, watcher, each, all);
    listeners = Stream.concat(listeners.stream(), Stream.of(listener)).toList();
    engine.storage.tables.addWatcher(watcher);
    engine.storage.undo.push(listener::close);
    return listener;
  }

  /** Returns the first failure. One does not keep the other listeners from being told. */
  @Nullable SystemFailedException flush() {
    failure = null;
    if (!listeners.isEmpty()) {
      deliverRounds();
    }
    engine.guard.noWrites = "onFlush only reads, and so does onEmit. Use onAny to write.";
    try {
      drain(Phase.END).forEach(this::tell);
      engine.outbox.deliver((callback, events) -> call("onEmit", callback, events));
    } finally {
      engine.guard.noWrites = null;
    }
    engine.storage.trim();
    return failure;
  }

  private void deliverRounds() {
    Set<String> writers = new LinkedHashSet<>();
    for (int round = 0; ; round++) {
      for (Listener listener : listeners) {
        if (listener.phase == Phase.BEFORE_DELIVERY && !listener.closed) {
          tellAndNoteWriter(new Delivery(listener, listener.watcher.drain()), writers);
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

  /** Whether a flush would have nothing to tell those listeners that may write. */
  boolean haveHeardAll() {
    return isQuiet(Phase.BEFORE_DELIVERY) && isQuiet(Phase.ROUND);
  }

  private boolean isQuiet(Phase phase) {
    for (Listener listener : listeners) {
      if (listener.phase == phase && !listener.watcher.isQuiet()) {
        return false;
      }
    }
    return true;
  }

  private List<Delivery> drain(Phase phase) {
    List<Delivery> deliveries = new ArrayList<>();
    for (Listener listener : listeners) {
      List<Change> changes = listener.phase == phase ? listener.watcher.drain() : List.of();
      if (!changes.isEmpty()) {
        deliveries.add(new Delivery(listener, changes));
      }
    }
    return deliveries;
  }

  private void tellAndNoteWriter(Delivery delivery, Set<String> writers) {
    long before = engine.storage.tables.touches;
    tell(delivery);
    if (engine.storage.tables.touches != before) {
      writers.add(delivery.listener.name);
    }
  }

  private void tell(Delivery delivery) {
    Listener listener = delivery.listener;
    if (!delivery.changes.isEmpty()) {
      call(listener, listener.all, delivery.changes);
    }
    for (int i = 0; listener.phase == Phase.ROUND && i < delivery.changes.size(); i++) {
      call(listener, listener.each, delivery.changes.get(i));
    }
  }

  private <T> void call(Listener listener, Consumer<T> callback, T argument) {
    if (!listener.closed) {
      call(listener.name, callback, argument);
    }
  }

  private <T> void call(String name, Consumer<T> callback, T argument) {
    try {
      callback.accept(argument);
    } catch (Throwable thrown) { // Kotlin throws checked exceptions unannounced.
      if (failure == null) {
        failure = SystemFailedException.threw("Observer", name, engine.tick, thrown);
      }
    }
  }

  private void fail(SystemFailedException first) {
    failure = failure == null ? first : failure;
  }

  private SystemFailedException restless(Set<String> writers) {
    return new SystemFailedException(
        writers.stream().findFirst().orElse("observers"),
        engine.tick,
        "Observers were still writing after %d rounds in tick %d: %s. Let them stop at a fixed point."
            .formatted(MAX_ROUNDS, engine.tick, String.join(", ", writers)),
        null);
  }
}
