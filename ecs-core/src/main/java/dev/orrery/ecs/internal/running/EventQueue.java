package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.UndoLog;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The emitted events that wait for the end of the next flush, and those who listen to them. */
public final class EventQueue {
  private static final int MAX_WAITING = 1 << 22;

  private final ThreadGuard guard;
  private final UndoLog undo;
  private final List<Consumer<List<Emitted>>> listeners = new CopyOnWriteArrayList<>();
  private List<Emitted> waiting = new ArrayList<>();

  public EventQueue(ThreadGuard guard, UndoLog undo) {
    this.guard = guard;
    this.undo = undo;
  }

  /** Queues an event with a copy of this data. */
  public Emitted emit(
      String event,
      @Nullable Entity source,
      Map<String, ? extends @Nullable Object> data,
      @Nullable List<Entity> recipients) {
    guard.writersScope();
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    data.forEach((name, value) -> copy.put(name, Coercion.data(value, Place.of(name))));
    Emitted emitted = new Emitted(event, source, Collections.unmodifiableMap(copy), recipients);
    add(emitted);
    return emitted;
  }

  private void add(Emitted emitted) {
    ParallelScope scope = guard.scope();
    if (scope != null) {
      scope.postpone(() -> add(emitted));
      return;
    }
    if (waiting.size() == MAX_WAITING) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "A flush may carry " + MAX_WAITING + " emitted events. Emit fewer.");
    }
    waiting.add(emitted);
    undo.push(() -> waiting.remove(waiting.size() - 1));
  }

  public Registration listen(Consumer<List<Emitted>> callback) {
    guard.checkMayListen("listen to events");
    // A wrapper of its own, so that closing takes out this one of two equal callbacks.
    Consumer<List<Emitted>> listener = events -> callback.accept(events);
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  /** Hands each listener and the waiting events, if there are any, to the one who calls it. */
  void deliver(BiConsumer<Consumer<List<Emitted>>, List<Emitted>> caller) {
    if (!waiting.isEmpty()) {
      List<Emitted> events = Collections.unmodifiableList(waiting);
      waiting = new ArrayList<>();
      listeners.forEach(listener -> caller.accept(listener, events));
    }
  }
}
