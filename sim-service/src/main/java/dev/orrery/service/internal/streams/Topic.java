package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Change;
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
 */
public record Topic(
    FilterSpec filter, @Nullable List<String> select, Set<Change.Kind> kinds, boolean emits) {
  /** Refuses names that a strict world does not know. */
  void checkNames(Simulation simulation) {
    simulation.filters().checkNames(simulation.filters().resolve(filter).names());
    simulation.filters().checkNames(Objects.requireNonNullElse(select, List.of()));
  }
}
