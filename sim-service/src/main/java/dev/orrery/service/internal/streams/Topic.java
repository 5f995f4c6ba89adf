package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Emitted;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Describes which events a stream wants. Streams with equal topics share one {@link EventFeed}.
 *
 * @param select the watched components, or null for those of the filter
 * @param events the names of the emitted events to include, or null for all
 * @param old whether change and remove events include the previous values
 */
public record Topic(
    FilterSpec filter,
    @Nullable List<String> select,
    Set<Change.Kind> kinds,
    @Nullable Set<String> events,
    boolean old) {

  /** Returns a copy with a different filter and selection of components. */
  public Topic about(FilterSpec otherFilter, @Nullable List<String> otherSelect) {
    return new Topic(otherFilter, otherSelect, kinds, events, old);
  }

  boolean shows(Emitted emitted) {
    return events == null || events.contains(emitted.getEvent());
  }

  /** Throws if the world is strict and does not know a name that the topic uses. */
  void checkNames(Simulation simulation) {
    simulation.filters().checkNames(simulation.filters().resolve(filter).names());
    simulation.filters().checkNames(Objects.requireNonNullElse(select, List.of()));
  }
}
