package dev.orrery.service;

import dev.orrery.ecs.Change;
import dev.orrery.service.internal.streams.Topic;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.GroupSpec;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Selects the events that a {@linkplain WorldHandle#subscribe subscription} receives. Its options
 * have the same meaning as the query parameters of the HTTP events stream. A filter is immutable:
 * each method returns a new one.
 */
public final class EventFilter {
  private static final GroupSpec EVERYONE = new GroupSpec(List.of(), List.of(), List.of());

  final Topic topic;
  final boolean initial;

  private EventFilter(Topic topic, boolean initial) {
    this.topic = topic;
    this.initial = initial;
  }

  /** Returns a filter for the changes of all entities and all emitted events. */
  public static EventFilter all() {
    return of(EnumSet.allOf(Change.Kind.class), true);
  }

  /** Returns a filter for emitted events only. The world need not observe any entity for it. */
  public static EventFilter emitted() {
    return of(Set.of(), true);
  }

  static EventFilter of(Set<Change.Kind> kinds, boolean emits) {
    return new EventFilter(
        new Topic(
            new FilterSpec(EVERYONE, null, false), null, kinds, emits ? null : Set.of(), true),
        false);
  }

  /**
   * Matches only entities that have all of these components. These are also the components that are
   * watched for changes, unless others are {@linkplain #select selected}.
   */
  public EventFilter with(Class<?>... components) {
    return and(new GroupSpec(namesOf(components), List.of(), List.of()));
  }

  /** Like {@link #with(Class...)}, but takes component names. */
  public EventFilter with(String... components) {
    return and(new GroupSpec(List.of(components), List.of(), List.of()));
  }

  /** Matches only entities that have none of these components. */
  public EventFilter without(Class<?>... components) {
    return and(new GroupSpec(List.of(), namesOf(components), List.of()));
  }

  /** Like {@link #without(Class...)}, but takes component names. */
  public EventFilter without(String... components) {
    return and(new GroupSpec(List.of(), List.of(components), List.of()));
  }

  /**
   * Matches only entities for which this expression is true. The expression may read only the
   * entity's own components.
   */
  public EventFilter where(String condition) {
    return and(
        new GroupSpec(List.of(), List.of(), List.of(Expression.parse(Node.root(condition)))));
  }

  /** Chooses the components that are watched for changes and included in events. */
  public EventFilter select(Class<?>... components) {
    return select(namesOf(components).toArray(String[]::new));
  }

  /** Like {@link #select(Class...)}, but takes component names. */
  public EventFilter select(String... components) {
    return new EventFilter(topic.about(topic.filter(), List.of(components)), initial);
  }

  /**
   * Requests the initial state. The subscription starts with a {@link WorldEvent.Reset} and a
   * {@link WorldEvent.Added} for each entity that already matches, and sends the matching entities
   * again after every later reset.
   */
  public EventFilter initial() {
    return new EventFilter(topic, true);
  }

  private EventFilter and(GroupSpec more) {
    FilterSpec filter = new FilterSpec(topic.filter().parts().and(more), null, false);
    return new EventFilter(topic.about(filter, topic.select()), initial);
  }

  private static List<String> namesOf(Class<?>[] components) {
    return Arrays.stream(components).map(PlainData::nameOf).toList();
  }
}
