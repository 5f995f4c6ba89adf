package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.Change;
import dev.orrery.ecs.Components;
import dev.orrery.ecs.Observer;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.GroupSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A topic as the world's definitions read it at one time: its observer, and what that shows. */
final class Lens {
  private final Simulation simulation;
  private final FilterSpec filter;
  private final @Nullable Membership membership;

  /** Null for all. */
  private final @Nullable List<String> shown;

  private final Predicate<String> shows;
  private final List<String> named;
  private final List<Change> changes = new ArrayList<>();
  private final @Nullable Registration observer;
  private final Set<Change.Kind> kinds;
  private Map<String, Type> types = Map.of();
  private long typesVersion = -1;

  /** Begins to observe, or refuses a topic that is wrong in this world. */
  Lens(Simulation simulation, Topic topic) {
    this.simulation = simulation;
    this.filter = topic.filter();
    this.kinds = topic.kinds();
    GroupSpec parts = simulation.filters().resolve(filter);
    membership = parts.where().isEmpty() ? null : new Membership(simulation, filter);
    shown = topic.select() != null ? topic.select() : parts.with().isEmpty() ? null : parts.with();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(Objects.requireNonNullElse(shown, List.of()));
    shows = shown == null ? name -> true : names::contains;
    List<String> watched = new ArrayList<>(names);
    watched.addAll(membership == null ? List.of() : membership.components());
    named = Stream.concat(parts.names().stream(), watched.stream()).toList();
    haveTypesChanged();
    Observer all = simulation.filters().select(filter).observe().named("stream");
    observer =
        kinds.isEmpty()
            ? null
            : (shown == null ? all : all.watching(watched.toArray(String[]::new)))
                .onFlush(changes::addAll);
  }

  /** What the flushes since the last call mean to the stream. */
  List<Delta> drain() {
    if (changes.isEmpty()) {
      return List.of();
    }
    if (membership != null) {
      membership.begin();
    }
    List<Delta> deltas = new ArrayList<>();
    for (Change change : changes) {
      Change.Kind kind = membership == null ? change.getKind() : membership.update(change);
      boolean unseen =
          kind == Change.Kind.CHANGE
              && membership != null
              && change.getChanged().stream().noneMatch(shows);
      if (kind != null && kinds.contains(kind) && !unseen) {
        deltas.add(new Delta(kind, change, shows));
      }
    }
    changes.clear();
    return deltas;
  }

  /** Whether a component that it uses has another type now. One that is new is no change. */
  boolean haveTypesChanged() {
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
    simulation.context().occasions().beginRead();
    return simulation.capture(simulation.filters().matches(filter), shown);
  }

  /** About the memory that it keeps between flushes. */
  long bytes() {
    return membership == null ? 0 : membership.bytes();
  }

  void close() {
    if (observer != null) {
      observer.close();
    }
  }
}
