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
 * Which events a {@linkplain WorldHandle#subscribe subscription} gets. Its parts mean what the
 * parameters of the events stream mean. It is immutable: each method returns a new one.
 */
public final class EventFilter {
  private static final GroupSpec EVERYONE = new GroupSpec(List.of(), List.of(), List.of());

  final Topic topic;
  final boolean initial;

  private EventFilter(Topic topic, boolean initial) {
    this.topic = topic;
    this.initial = initial;
  }

  /** The changes of all entities, and the emitted events. */
  public static EventFilter all() {
    return of(EnumSet.allOf(Change.Kind.class), true);
  }

  /** The emitted events alone, for which the world watches no entity. */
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
   * Only entities that have all of these. Unless others are {@linkplain #select selected}, these
   * are the ones watched.
   */
  public EventFilter with(Class<?>... components) {
    return and(new GroupSpec(namesOf(components), List.of(), List.of()));
  }

  /** See {@link #with(Class...)}. */
  public EventFilter with(String... components) {
    return and(new GroupSpec(List.of(components), List.of(), List.of()));
  }

  /** Only entities that have none of these. */
  public EventFilter without(Class<?>... components) {
    return and(new GroupSpec(List.of(), namesOf(components), List.of()));
  }

  /** See {@link #without(Class...)}. */
  public EventFilter without(String... components) {
    return and(new GroupSpec(List.of(), List.of(components), List.of()));
  }

  /**
   * Only entities for which this expression is true. It may read nothing but the entity's own
   * components.
   */
  public EventFilter where(String condition) {
    return and(
        new GroupSpec(List.of(), List.of(), List.of(Expression.parse(Node.root(condition)))));
  }

  /** Watches and shows these components. */
  public EventFilter select(Class<?>... components) {
    return select(namesOf(components).toArray(String[]::new));
  }

  /** See {@link #select(Class...)}. */
  public EventFilter select(String... components) {
    return new EventFilter(topic.about(topic.filter(), List.of(components)), initial);
  }

  /**
   * Begins with a reset and an add for each entity that matches already, and does so again after
   * every reset.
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
