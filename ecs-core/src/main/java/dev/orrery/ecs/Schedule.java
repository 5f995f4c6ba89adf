package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The systems of a world in running order. */
final class Schedule {
  private final Engine engine;
  private List<ScheduledSystem> systems = List.of();

  Schedule(Engine engine) {
    this.engine = engine;
  }

  List<ScheduledSystem> all() {
    return systems;
  }

  ScheduledSystem get(String name) {
    return systems.stream()
        .filter(system -> system.getName().equals(name))
        .findFirst()
        .orElseThrow(
            () -> WorldException.unknown(WorldException.Kind.NOT_FOUND, "system", name, names()));
  }

  String freeName(String stem) {
    List<String> taken = names();
    String name = stem;
    for (int number = 2; taken.contains(name); number++) {
      name = stem + "-" + number;
    }
    return name;
  }

  ScheduledSystem add(String name, Consumer<Tick> body) {
    engine.guard.checkIdle("add a system");
    if (names().contains(name)) {
      throw WorldException.conflict(
          "Cannot add the system '" + name + "': there is one. Use another name, or replace it.");
    }
    ScheduledSystem system = new ScheduledSystem(this, name, body);
    systems = Stream.concat(systems.stream(), Stream.of(system)).toList();
    return system;
  }

  void remove(ScheduledSystem system) {
    engine.guard.checkIdle("remove a system");
    systems = systems.stream().filter(other -> other != system).toList();
    systems.forEach(other -> other.predecessors.remove(system));
  }

  void checkChangeable(ScheduledSystem system) {
    engine.guard.checkIdle("change a system");
    if (!systems.contains(system)) {
      throw new IllegalStateException(
          "Cannot change the system '" + system.getName() + "': it was removed. Add it again.");
    }
  }

  /** Makes one system run before another, by moving one of them and what is tied to it. */
  void order(ScheduledSystem first, ScheduledSystem second, boolean moveFirst) {
    checkChangeable(first);
    checkChangeable(second);
    int from = systems.indexOf(second);
    int to = systems.indexOf(first);
    if (from <= to) {
      List<ScheduledSystem> between = systems.subList(from, to + 1);
      Map<ScheduledSystem, ScheduledSystem> followers = followers(between);
      if (followers.containsKey(first)) {
        throw cycle(first, second, followers);
      }
      Set<ScheduledSystem> leaders = leaders(between);
      List<ScheduledSystem> reordered = new ArrayList<>(systems);
      reordered
          .subList(from, to + 1)
          .sort(
              Comparator.comparing(
                  s -> moveFirst ? !leaders.contains(s) : followers.containsKey(s)));
      systems = List.copyOf(reordered);
    }
    second.predecessors.add(first);
  }

  /** The first of these and all that must follow it, each with one that it must follow. */
  private static Map<ScheduledSystem, ScheduledSystem> followers(List<ScheduledSystem> run) {
    Map<ScheduledSystem, ScheduledSystem> followers = new LinkedHashMap<>();
    followers.put(run.get(0), run.get(0));
    for (ScheduledSystem system : run) {
      followers.keySet().stream()
          .filter(system.predecessors::contains)
          .findFirst()
          .ifPresent(earlier -> followers.put(system, earlier));
    }
    return followers;
  }

  /** The last of these and all that must precede it. */
  private static Set<ScheduledSystem> leaders(List<ScheduledSystem> run) {
    Set<ScheduledSystem> leaders = new HashSet<>(Set.of(run.get(run.size() - 1)));
    for (int i = run.size() - 1; i >= 0; i--) {
      if (leaders.contains(run.get(i))) {
        leaders.addAll(run.get(i).predecessors);
      }
    }
    return leaders;
  }

  private static WorldException cycle(
      ScheduledSystem first,
      ScheduledSystem second,
      Map<ScheduledSystem, ScheduledSystem> followers) {
    Deque<String> names = new ArrayDeque<>(List.of(second.getName()));
    for (ScheduledSystem at = first; at != second; at = requireNonNull(followers.get(at))) {
      names.addFirst(at.getName());
    }
    names.addFirst(second.getName());
    return WorldException.conflict(
        "Cannot order the systems in a cycle: %s. Drop one before or after."
            .formatted(String.join(" -> ", names)));
  }

  /** Runs the systems, and returns the failure that ended the tick early, if any did. */
  @Nullable SystemFailedException runAll(Tick tick) {
    SystemFailedException failure = null;
    for (int next = 0; failure == null && next < systems.size(); ) {
      int first = next++;
      ScheduledSystem system = systems.get(first);
      if (system.isEnabled() && system.access == null) {
        failure = runAlone(system, tick);
      } else if (system.isEnabled()) {
        next = Batch.end(engine, systems, first);
        failure = new Batch(engine, systems.subList(first, next)).run(tick);
      }
    }
    return failure;
  }

  private @Nullable SystemFailedException runAlone(ScheduledSystem system, Tick tick) {
    try {
      system.runAlone(tick, engine.commands);
      return null;
    } catch (Throwable thrown) { // Kotlin throws checked exceptions unannounced.
      return SystemFailedException.threw("System", system.getName(), tick.number(), thrown);
    }
  }

  List<String> namesOf(Class<?>[] components) {
    return Stream.of(components).map(type -> engine.store(type).getName()).toList();
  }

  private List<String> names() {
    return systems.stream().map(ScheduledSystem::getName).toList();
  }
}
