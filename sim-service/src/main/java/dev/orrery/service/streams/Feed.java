package dev.orrery.service.streams;

import dev.orrery.ecs.Capture;
import dev.orrery.ecs.Change;
import dev.orrery.ecs.Components;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Observer;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.spec.model.GroupSpec;
import dev.orrery.spec.model.Simulation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Observes one topic in one world, and turns each flush into events. Only the world's turn uses it.
 */
final class Feed {
  final Backlog backlog;
  private final Simulation simulation;
  private final Topic topic;
  private final LongAdder published;
  private final List<Change> changes = new ArrayList<>();

  // What the topic meant when the observer was made. Without its group, nothing matches.
  private @Nullable GroupSpec group;
  private @Nullable Registration observer;
  private @Nullable List<String> watched;
  private List<String> named = List.of();
  private Map<String, Type> types = Map.of();
  private long typesVersion = -1;

  Feed(Simulation simulation, Topic topic, Backlog backlog, LongAdder published) {
    this.simulation = simulation;
    this.topic = topic;
    this.backlog = backlog;
    this.published = published;
    observe();
  }

  private void observe() {
    group = currentGroup();
    if (topic.filter().group() != null && group == null) {
      return;
    }
    GroupSpec filter = simulation.resolve(topic.filter());
    watched =
        topic.select() != null ? topic.select() : filter.with().isEmpty() ? null : filter.with();
    named =
        Stream.concat(filter.names().stream(), watched == null ? Stream.empty() : watched.stream())
            .toList();
    Observer all = simulation.select(topic.filter()).observe().named("stream");
    observer =
        (watched == null ? all : all.watching(watched.toArray(String[]::new)))
            .onFlush(this::collect);
    typesVersion = -1;
    types = Map.of();
    haveTypesChanged();
  }

  private @Nullable GroupSpec currentGroup() {
    String name = topic.filter().group();
    return name == null ? null : simulation.groups().all().get(name);
  }

  private void collect(List<Change> flushed) {
    for (Change change : flushed) {
      if (topic.kinds().contains(change.getKind())) {
        changes.add(change);
      }
    }
  }

  /** Publishes what the last flush brought. */
  void flushed() {
    boolean redefined = haveTypesChanged() || !Objects.equals(group, currentGroup());
    long tick = simulation.world().getTick();
    if (!changes.isEmpty()) {
      // No sync if a type has grown: the holders that did not change lack its new field so far.
      List<Event> sync = redefined ? List.of() : List.of(Event.sync(tick));
      publish(new Batch<>(List.of(), List.copyOf(changes), change -> Event.of(tick, change), sync));
      changes.clear();
    }
    if (redefined) {
      stopObserving();
      observe();
      publish(List.of(Event.reset(tick, "definition", warnings()), Event.sync(tick)));
    }
  }

  private void publish(List<Event> events) {
    published.add(events.size());
    backlog.append(events);
  }

  /** Whether a component that it uses has another type now. One that is new is no change. */
  private boolean haveTypesChanged() {
    Components components = simulation.world().getComponents();
    if (typesVersion == components.getVersion()) {
      return false;
    }
    Map<String, Type> known = types;
    typesVersion = components.getVersion();
    types = new HashMap<>();
    for (String name : watched == null ? components.getTypes().keySet() : named) {
      Type type = components.typeOf(name);
      if (type != null) {
        types.put(name, type);
      }
    }
    return !types.entrySet().containsAll(known.entrySet());
  }

  List<String> warnings() {
    if (observer == null) {
      return List.of("The group '" + topic.filter().group() + "' was deleted, so nothing matches.");
    }
    return simulation.warnAbout(named);
  }

  /** The watched components of every match. */
  Capture capture() {
    World world = simulation.world();
    List<Entity> matches =
        observer == null ? List.of() : simulation.select(topic.filter()).toList();
    return watched == null ? world.capture(matches) : world.capture(matches, watched);
  }

  void stopObserving() {
    if (observer != null) {
      observer.close();
      observer = null;
    }
  }
}
