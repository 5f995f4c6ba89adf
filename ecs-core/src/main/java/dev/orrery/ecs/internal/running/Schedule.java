package dev.orrery.ecs.internal.running;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.Tick;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Names;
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
public final class Schedule {
  /** An order that names a system which is not there yet. */
  private record Awaited(SystemEntry system, String other, boolean before) {}

  private final List<Awaited> awaited = new ArrayList<>();
  private final ThreadGuard guard;
  private List<SystemEntry> systems = List.of();

  public Schedule(ThreadGuard guard) {
    this.guard = guard;
  }

  public List<SystemEntry> all() {
    return systems;
  }

  public SystemEntry get(String name) {
    return systems.stream()
        .filter(system -> system.name.equals(name))
        .findFirst()
        .orElseThrow(
            () -> WorldException.unknown(WorldException.Kind.NOT_FOUND, "system", name, names()));
  }

  public String freeName(String stem) {
    List<String> taken = names();
    String name = stem;
    for (int number = 2; taken.contains(name); number++) {
      name = stem + "-" + number;
    }
    return name;
  }

  public SystemEntry add(String name, Consumer<Tick> body) {
    guard.checkIdle("add a system");
    if (names().contains(name)) {
      throw WorldException.conflict(
          "Cannot add the system '" + name + "': there is one. Use another name, or replace it.");
    }
    SystemEntry system = new SystemEntry(name, body);
    List<SystemEntry> earlier = systems;
    systems = Stream.concat(systems.stream(), Stream.of(system)).toList();
    try {
      awaited.stream()
          .filter(order -> order.other.equals(name))
          .forEach(order -> order(order.system, name, order.before));
    } catch (WorldException cycle) {
      systems = earlier;
      systems.forEach(other -> other.predecessors.remove(system));
      throw cycle;
    }
    awaited.removeIf(order -> order.other.equals(name));
    return system;
  }

  public void remove(SystemEntry system) {
    guard.checkIdle("remove a system");
    systems = systems.stream().filter(other -> other != system).toList();
    systems.forEach(other -> other.predecessors.remove(system));
    awaited.removeIf(order -> order.system == system);
  }

  public void checkChangeable(SystemEntry system) {
    guard.checkIdle("change a system");
    if (!systems.contains(system)) {
      throw new IllegalStateException(
          "Cannot change the system '" + system.name + "': it was removed. Add it again.");
    }
  }

  /** Moves a system, if need be, before or after another: now, or when that one is added. */
  public void order(SystemEntry system, String other, boolean before) {
    checkChangeable(system);
    if (names().contains(other)) {
      order(before ? system : get(other), before ? get(other) : system, before);
    } else {
      awaited.add(new Awaited(system, other, before));
    }
  }

  /**
   * The failure of a tick in which a system still names one that is not there; null if none does.
   */
  @Nullable SystemFailedException unmetOrder(long tick) {
    if (awaited.isEmpty()) {
      return null;
    }
    Awaited order = awaited.get(0);
    return SystemFailedException.threw(
        "System",
        order.system.name,
        tick,
        new WorldException(
            WorldException.Kind.NOT_FOUND,
            "It is to run %s %s, and no system has that name.%s"
                .formatted(
                    order.before ? "before" : "after",
                    Names.quote(order.other),
                    Names.suggest(order.other, names()))));
  }

  /** Makes one system run before another, by moving one of them and what is tied to it. */
  private void order(SystemEntry first, SystemEntry second, boolean moveFirst) {
    int from = systems.indexOf(second);
    int to = systems.indexOf(first);
    if (from <= to) {
      List<SystemEntry> between = systems.subList(from, to + 1);
      Map<SystemEntry, SystemEntry> followers = followers(between);
      if (followers.containsKey(first)) {
        throw cycle(first, second, followers);
      }
      Set<SystemEntry> leaders = leaders(between);
      List<SystemEntry> reordered = new ArrayList<>(systems);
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
  private static Map<SystemEntry, SystemEntry> followers(List<SystemEntry> run) {
    Map<SystemEntry, SystemEntry> followers = new LinkedHashMap<>();
    followers.put(run.get(0), run.get(0));
    for (SystemEntry system : run) {
      followers.keySet().stream()
          .filter(system.predecessors::contains)
          .findFirst()
          .ifPresent(earlier -> followers.put(system, earlier));
    }
    return followers;
  }

  /** The last of these and all that must precede it. */
  private static Set<SystemEntry> leaders(List<SystemEntry> run) {
    Set<SystemEntry> leaders = new HashSet<>(Set.of(run.get(run.size() - 1)));
    for (int i = run.size() - 1; i >= 0; i--) {
      if (leaders.contains(run.get(i))) {
        leaders.addAll(run.get(i).predecessors);
      }
    }
    return leaders;
  }

  private static WorldException cycle(
      SystemEntry first, SystemEntry second, Map<SystemEntry, SystemEntry> followers) {
    Deque<String> names = new ArrayDeque<>(List.of(second.name));
    for (SystemEntry at = first; at != second; at = requireNonNull(followers.get(at))) {
      names.addFirst(at.name);
    }
    names.addFirst(second.name);
    return WorldException.conflict(
        "Cannot order the systems in a cycle: %s. Drop one before or after."
            .formatted(String.join(" -> ", names)));
  }

  private List<String> names() {
    return systems.stream().map(system -> system.name).toList();
  }
}
