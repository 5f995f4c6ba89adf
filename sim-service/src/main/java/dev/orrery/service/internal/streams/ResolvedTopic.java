package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.Change;
import dev.orrery.ecs.Components;
import dev.orrery.ecs.Observer;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.access.ChangeView;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.GroupSpec;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WhereMembership;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Topic} resolved against the current definitions of a world. It observes the matching
 * entities and extracts the changes that the stream should send. {@link TopicObserver} replaces it
 * when the definitions change.
 */
final class ResolvedTopic {
  private final Simulation simulation;
  private final FilterSpec filter;
  private final @Nullable WhereMembership membership;

  /** The components to include in events, or null for all. */
  private final @Nullable List<String> shown;

  private final List<String> named;
  private final @Nullable ChangeView changes;
  private Map<String, Type> types = Map.of();
  private long typesVersion = -1;

  /** Starts observing, or throws if the topic is invalid in this world. */
  ResolvedTopic(Simulation simulation, Topic topic) {
    this.simulation = simulation;
    this.filter = topic.filter();

    GroupSpec parts = simulation.filters().resolve(filter);
    membership = parts.where().isEmpty() ? null : new WhereMembership(simulation, filter);
    shown = topic.select() != null ? topic.select() : parts.with().isEmpty() ? null : parts.with();
    List<String> watched = new ArrayList<>(Objects.requireNonNullElse(shown, List.of()));
    watched.addAll(membership == null ? Set.of() : membership.components());
    named = Stream.concat(parts.names().stream(), watched.stream()).toList();
    haveTypesChanged();
    Observer all = simulation.filters().select(filter).observe();
    changes =
        topic.kinds().isEmpty()
            ? null
            : (shown == null ? all : all.watching(watched.toArray(String[]::new)))
                .share(topic.kinds(), shown);
  }

  /** Returns how many changed entities must be examined for the current flush. */
  int changedCount() {
    return changes == null ? 0 : changes.size();
  }

  /**
   * Returns the changes of the current flush that the stream should send, after applying any {@code
   * where} condition.
   */
  List<Change> shownChanges() {
    if (changes == null || changes.size() == 0) {
      return List.of();
    }
    return membership == null ? Change.listOf(changes.changes()) : membership.update(changes);
  }

  /** Returns whether definitions have changed in a way that requires a reset of the stream. */
  boolean isOutdated() {
    return haveTypesChanged() || (membership != null && membership.isOutdated());
  }

  /**
   * Returns whether the type of a component that the topic uses has changed. A newly defined
   * component does not count.
   */
  private boolean haveTypesChanged() {
    Components components = simulation.world().getComponents();
    if (typesVersion == simulation.world().access().componentsVersion()) {
      return false;
    }
    Map<String, Type> known = types;
    typesVersion = simulation.world().access().componentsVersion();
    types = new HashMap<>();
    for (String name : shown == null ? components.getTypes().keySet() : named) {
      Type type = components.typeOf(name);
      if (type != null) {
        types.put(name, type);
      }
    }
    return !types.entrySet().containsAll(known.entrySet());
  }

  List<String> warnings() {
    return simulation.filters().warnAbout(named);
  }

  /** Captures the selected components of all matching entities. */
  Capture capture() {
    return simulation.read(() -> simulation.capture(simulation.filters().matches(filter), shown));
  }

  /** Estimates the memory that is retained between flushes. */
  long bytes() {
    return membership == null ? 0 : membership.bytes();
  }

  void close() {
    if (changes != null) {
      changes.close();
    }
  }
}
