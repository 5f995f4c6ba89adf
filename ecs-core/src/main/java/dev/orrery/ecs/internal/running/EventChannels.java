package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.UndoLog;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Bindings;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.IdentityHashMap;
import java.util.List;

/** The typed events of a world: their definitions, and a channel for each. */
public final class EventChannels implements Schema.Holder {
  public final Schema schema;
  private final ThreadGuard guard;
  private final UndoLog undo;
  private final IdentityHashMap<Definition, EventChannel> channels = new IdentityHashMap<>();
  private final IdentityHashMap<Class<?>, EventChannel> byClass = new IdentityHashMap<>();

  public EventChannels(ThreadGuard guard, Schema.Settings settings, UndoLog undo) {
    this.schema = new Schema("event", settings, undo, this);
    this.guard = guard;
    this.undo = undo;
  }

  /** The channel of a class, which is declared now if it is new. */
  public EventChannel of(Class<?> type) {
    guard.checkThread();
    EventChannel channel = byClass.get(type);
    if (channel == null) {
      guard.checkWritable("use the event " + type.getSimpleName() + " for the first time");
      channel = of(schema.bind(type));
      byClass.put(type, channel);
      undo.push(() -> byClass.remove(type));
    }
    return channel;
  }

  public EventChannel of(Definition definition) {
    if (!channels.containsKey(definition)) {
      channels.put(definition, new EventChannel(definition, undo));
      undo.push(() -> channels.remove(definition));
    }
    return channels.get(definition);
  }

  /**
   * In parallel work and declared systems, the event is sent afterwards, in the order of one
   * thread.
   */
  public void send(Class<?> type, Object event) {
    ParallelScope scope = guard.writersScope();
    Bindings.present("an event", event);
    if (scope != null) {
      scope.postpone(() -> send(type, event));
    } else {
      of(type).send(Binding.of(type).codec(), event);
    }
  }

  public void open(Class<?> type, String reader) {
    guard.checkWritable("add a reader of events");
    of(type).open(reader);
  }

  public List<Object> read(Class<?> type, String reader) {
    guard.checkWritable("read events");
    return of(type).read(reader, Binding.of(type).codec());
  }

  public void close(Class<?> type, String reader) {
    guard.checkWritable("close a reader of events");
    of(type).close(reader);
  }

  /** Is called at each flush. */
  void trim() {
    if (!channels.isEmpty()) {
      channels.values().forEach(EventChannel::trim);
    }
  }

  @Override
  public void retype(Definition definition, ValueType type) {
    of(definition).retype(type);
  }
}
