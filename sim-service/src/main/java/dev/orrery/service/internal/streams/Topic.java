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
 * What a stream is about. Streams with equal topics share a feed.
 *
 * @param select the watched components; null for those of the filter
 * @param events the names of the emitted events that it shows; null for all
 * @param old whether changes and removes tell the values from before
 */
public record Topic(
    FilterSpec filter,
    @Nullable List<String> select,
    Set<Change.Kind> kinds,
    @Nullable Set<String> events,
    boolean old) {

  /** The same about other entities or components. */
  public Topic about(FilterSpec otherFilter, @Nullable List<String> otherSelect) {
    return new Topic(otherFilter, otherSelect, kinds, events, old);
  }

  boolean shows(Emitted emitted) {
    return events == null || events.contains(emitted.getEvent());
  }

  /** Refuses names that a strict world does not know. */
  void checkNames(Simulation simulation) {
    simulation.filters().checkNames(simulation.filters().resolve(filter).names());
    simulation.filters().checkNames(Objects.requireNonNullElse(select, List.of()));
  }
}
