package dev.orrery.service.internal.streams;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;

/**
 * A list of events that creates most of them lazily, as they are read. It consists of fixed leading
 * events, one event for each item, and fixed trailing events.
 */
final class EventBatch<T> extends AbstractList<Event> {
  private final List<Event> before;
  private final List<T> items;
  private final Function<T, Event> toEvent;
  private final List<Event> after;

  EventBatch(List<Event> before, List<T> items, Function<T, Event> toEvent, List<Event> after) {
    this.before = before;
    this.items = items;
    this.toEvent = toEvent;
    this.after = after;
  }

  @Override
  public Event get(int index) {
    int item = index - before.size();
    if (item < 0) {
      return before.get(index);
    }
    return item < items.size() ? toEvent.apply(items.get(item)) : after.get(item - items.size());
  }

  @Override
  public int size() {
    return before.size() + items.size() + after.size();
  }
}
