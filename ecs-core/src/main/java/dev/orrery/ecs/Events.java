package dev.orrery.ecs;

import dev.orrery.ecs.internal.running.EventChannels;
import java.util.List;

/**
 * Events of one class, by which systems tell each other what has happened. They are data like
 * components: snapshots keep those that wait, and a failed atomic write takes them back.
 *
 * <pre>{@code
 * Events<Hit> hits = world.events(Hit.class);
 * Events.Reader<Hit> unread = hits.reader("damage");
 * world.addSystem("attack", tick -> hits.send(new Hit(target, 5)));
 * world.addSystem("damage", tick -> unread.read().forEach(hit -> wound(hit)));
 * }</pre>
 */
public final class Events<T> {
  private final EventChannels channels;
  private final Class<T> type;

  Events(EventChannels channels, Class<T> type) {
    this.channels = channels;
    this.type = type;
    channels.of(type);
  }

  /**
   * Sends an event to all readers. It waits until each has read it. One that is sent in parallel
   * work or a declared system arrives when that ends, in the same order on any number of threads.
   *
   * @throws WorldException if a reader has 1,048,576 events to read already
   */
  public void send(T event) {
    channels.send(type, event);
  }

  /**
   * The reader of this name, which gets all events from when it was first asked for. A restored
   * world has its place under the same name.
   */
  public Reader<T> reader(String name) {
    channels.open(type, name);
    return new Reader<>(this, name);
  }

  /** One place among the events. A declared system cannot use it. */
  public static final class Reader<T> implements Registration {
    private final Events<T> events;
    private final String name;
    private boolean closed;

    private Reader(Events<T> events, String name) {
      this.events = events;
      this.name = name;
    }

    /** The events since the last call, in the order sent. */
    public List<T> read() {
      if (closed) {
        throw new IllegalStateException(
            "Cannot read events: the reader '" + name + "' is closed. Ask for a new one.");
      }
      return events.channels.read(events.type, name).stream().map(events.type::cast).toList();
    }

    /** Gives up its place, so that no event waits for it. */
    @Override
    public void close() {
      if (!closed) {
        events.channels.close(events.type, name);
        closed = true;
      }
    }
  }
}
