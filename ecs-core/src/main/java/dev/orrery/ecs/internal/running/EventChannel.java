package dev.orrery.ecs.internal.running;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.UndoLog;
import dev.orrery.ecs.internal.values.Codec;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The events of one type that some reader has yet to read, as columns, and the place of each reader
 * among them. Every change can be undone.
 */
public final class EventChannel {
  public static final int MAX_WAITING = 1 << 20;

  public final Definition definition;
  private final UndoLog undo;

  /** For each reader, the row of the next event that it gets. */
  private final SortedMap<String, Integer> places = new TreeMap<>();

  /** The readers of a snapshot that no code has asked for since. */
  private final Set<String> unclaimed = new HashSet<>();

  private ValueType type;
  private Object[] arrays;
  private int capacity;
  private int size;

  EventChannel(Definition definition, UndoLog undo) {
    this.definition = definition;
    this.undo = undo;
    this.type = definition.type;
    this.arrays = Leaves.allocate(type, 0);
  }

  /** An event that no reader would get is not kept. */
  void send(Codec codec, Object event) {
    if (size == MAX_WAITING) {
      List.copyOf(unclaimed).forEach(this::close);
    }
    if (places.isEmpty()) {
      return;
    }
    checkRoom();
    if (size == capacity) {
      resize(Math.max(8, 2 * capacity));
    }
    codec.write(arrays, size, event);
    size++;
    if (undo.isActive()) {
      undo.push(() -> size--);
    }
  }

  private void checkRoom() {
    int first = size < MAX_WAITING ? 0 : firstUnread();
    if (size - first >= MAX_WAITING) {
      String slowest = Collections.min(places.entrySet(), Map.Entry.comparingByValue()).getKey();
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "Cannot send a %s: the reader '%s' has yet to read %d of them. Read them, or close that reader."
              .formatted(definition.name, slowest, MAX_WAITING));
    }
  }

  /** Gives a new reader a place after all events so far. */
  void open(String reader) {
    unclaimed.remove(reader);
    if (!places.containsKey(reader)) {
      move(reader, size);
    }
  }

  void close(String reader) {
    unclaimed.remove(reader);
    move(reader, null);
  }

  List<Object> read(String reader, Codec codec) {
    open(reader);
    List<Object> events =
        IntStream.range(requireNonNull(places.get(reader)), size)
            .mapToObj(row -> requireNonNull(codec.read(arrays, row)))
            .toList();
    move(reader, size);
    return events;
  }

  private void move(String reader, @Nullable Integer place) {
    Integer old = place == null ? places.remove(reader) : places.put(reader, place);
    undo.push(() -> move(reader, old));
  }

  private int firstUnread() {
    return places.isEmpty() ? size : Collections.min(places.values());
  }

  /** Lets go of the events that all have read. No atomic write may be under way. */
  void trim() {
    int first = firstUnread();
    if (first > 0 && first >= size / 2) {
      Leaves.copy(arrays, first, arrays, 0, size - first);
      Leaves.release(arrays, size - first, size);
      places.replaceAll((reader, place) -> place - first);
      int peak = size;
      size -= first;
      if (peak < capacity / 4) {
        resize(2 * peak);
      }
    }
  }

  private void resize(int rows) {
    arrays = Leaves.resize(type, arrays, rows);
    capacity = rows;
  }

  void retype(ValueType other) {
    arrays = Leaves.retype(type, arrays, other, size, capacity);
    type = other;
  }

  /** How many events some reader has yet to read. */
  public int waiting() {
    return size - firstUnread();
  }

  /** A copy of those events. */
  public Object[] copyWaiting() {
    return Leaves.copyOfRange(type, arrays, firstUnread(), size);
  }

  /** For each reader, how many of the last events it has yet to read. */
  public SortedMap<String, Integer> unread() {
    SortedMap<String, Integer> unread = new TreeMap<>(places);
    unread.replaceAll((reader, place) -> size - place);
    return unread;
  }

  /** Closes all readers but these. */
  public void keepReaders(Set<String> readers) {
    places.keySet().retainAll(readers);
  }

  /** Goes on from a snapshot. A reader that is new gets none of its events. */
  public void restore(Object[] events, int count, Map<String, Integer> unread) {
    type = definition.type;
    arrays = events;
    capacity = count;
    size = count;
    places.replaceAll((reader, place) -> count);
    unread.forEach(
        (reader, behind) -> {
          if (places.put(reader, count - behind) == null) {
            unclaimed.add(reader);
          }
        });
  }
}
