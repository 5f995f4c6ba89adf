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
 * A topic as the world's definitions read it at one time: its part of the changes, and what it
 * shows of them.
 */
final class ResolvedTopic {
  private final Simulation simulation;
  private final FilterSpec filter;
  private final @Nullable WhereMembership membership;

  /** Null for all. */
  private final @Nullable List<String> shown;

  private final List<String> named;
  private final @Nullable ChangeView changes;
  private Map<String, Type> types = Map.of();
  private long typesVersion = -1;

  /** Begins to observe, or refuses a topic that is wrong in this world. */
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

  /** How many entities it has to look at in the changes that are being published. */
  int changedCount() {
    return changes == null ? 0 : changes.size();
  }

  /** What those changes mean to the stream. */
  List<Change> shownChanges() {
    if (changes == null || changes.size() == 0) {
      return List.of();
    }
    return membership == null ? Change.listOf(changes.changes()) : membership.update(changes);
  }

  /** Whether definitions have changed so that the stream must begin anew. */
  boolean isOutdated() {
    return haveTypesChanged() || (membership != null && membership.isOutdated());
  }

  /** Whether a component that it uses has another type now. One that is new is no change. */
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

  /** The shown components of every match. */
  Capture capture() {
    return simulation.read(() -> simulation.capture(simulation.filters().matches(filter), shown));
  }

  /** About the memory that it keeps between flushes. */
  long bytes() {
    return membership == null ? 0 : membership.bytes();
  }

  void close() {
    if (changes != null) {
      changes.close();
    }
  }
}
