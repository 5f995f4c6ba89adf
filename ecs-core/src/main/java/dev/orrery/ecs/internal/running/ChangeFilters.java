package dev.orrery.ecs.internal.running;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.internal.changes.ChangeCollector;
import dev.orrery.ecs.internal.changes.ChangeSet;
import dev.orrery.ecs.internal.changes.Changes;
import dev.orrery.ecs.internal.changes.NetChanges;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, for each system and each component that it has asked about, what has changed since that
 * system last ran.
 *
 * <p>One {@link ChangeCollector} follows each such component. What it has seen is handed to the
 * systems before and after each of them runs, and at every flush. So between ticks there are only
 * ids to keep, which a snapshot can hold.
 */
public final class ChangeFilters {
  /** What one system has yet to see of one component, which is given by its folded name. */
  public record Unseen(String system, String component, NetChanges changes) {}

  private record Follower(ChangeCollector collector, List<Unseen> readers) {}

  private final ThreadGuard guard;
  private final Storage storage;
  private final Changes changes;
  private final Map<String, Map<String, Unseen>> bySystem = new TreeMap<>();
  private final Map<String, Follower> followers = new HashMap<>();
  private List<SystemEntry> known = List.of();

  /** The system that is running, unless it has declared its access: then its scope names it. */
  private @Nullable String running;

  public ChangeFilters(ThreadGuard guard, Storage storage, Changes changes) {
    this.guard = guard;
    this.storage = storage;
    this.changes = changes;
  }

  /** What the running system has yet to see. When it first asks, all holders count as added. */
  public synchronized NetChanges of(String component) {
    guard.checkRead(component, component);
    ParallelScope scope = guard.scope();
    String system = scope != null && scope.access != null ? scope.access.system() : running;
    if (system == null) {
      throw new IllegalStateException(
          "Cannot ask what has changed of %s outside a system. Ask in one, or use an observer."
              .formatted(component));
    }
    Map<String, Unseen> asked = bySystem.computeIfAbsent(system, name -> new TreeMap<>());
    if (!asked.containsKey(component)) {
      NetChanges all = new NetChanges();
      Arrays.stream(holders(component)).forEach(id -> all.add(id, Change.Kind.ADD));
      asked.put(component, new Unseen(system, component, all));
    }
    return asked.get(component).changes;
  }

  private static Filter filterOf(String component) {
    return Filter.ALL.andWith(List.of(component)).andIncludingHidden();
  }

  private long[] holders(String component) {
    return new Matches(storage, filterOf(component)).ids();
  }

  /** Comes before a system's run condition is tested. */
  void begin(SystemEntry system) {
    running = system.access == null ? system.name : null;
    for (Unseen unseen : askedBy(system)) {
      collect(requireNonNull(followers.get(unseen.component)), null);
    }
  }

  /**
   * Comes after a system's code, and before its commands. It does not hear of values that it wrote
   * itself.
   */
  void end(SystemEntry system, boolean ran) {
    running = null;
    for (Unseen unseen : askedBy(system)) {
      Follower follower = followerOf(unseen.component);
      boolean first = !follower.readers.contains(unseen);
      // Nobody has followed its first run, in which entities may have been spawned at once.
      long[] missed =
          first
              ? Arrays.stream(holders(unseen.component))
                  .filter(id -> unseen.changes.get(id) == null)
                  .toArray()
              : LongList.EMPTY;
      if (ran) {
        unseen.changes.clear();
      }
      collect(follower, system.name);
      if (first) {
        Arrays.stream(missed).forEach(id -> unseen.changes.add(id, Change.Kind.ADD));
        follower.readers.add(unseen);
      }
    }
  }

  private Collection<Unseen> askedBy(SystemEntry system) {
    return bySystem.getOrDefault(system.name, Map.of()).values();
  }

  private Follower followerOf(String component) {
    return followers.computeIfAbsent(
        component,
        name -> {
          ChangeCollector collector =
              new ChangeCollector(
                  storage,
                  changes,
                  new ChangeCollector.Interest(
                      filterOf(name), List.of(name), EnumSet.allOf(Change.Kind.class), false));
          collector.start();
          return new Follower(collector, new ArrayList<>());
        });
  }

  /** Hands out all that has changed so far. */
  public void collect() {
    followers.values().forEach(follower -> collect(follower, null));
  }

  private static void collect(Follower follower, @Nullable String writer) {
    ChangeSet set = follower.collector.drain();
    for (Unseen reader : follower.readers) {
      boolean own = reader.system.equals(writer);
      for (int i = 0; i < set.size(); i++) {
        Change.Kind kind = set.shape(i).kind();
        if (!own || kind != Change.Kind.CHANGE) {
          reader.changes.add(set.id(i), kind);
        }
      }
    }
  }

  /** Forgets the systems that are no longer there. */
  @SuppressWarnings("ReferenceEquality") // A schedule replaces its list when it changes.
  void keepOnly(List<SystemEntry> systems) {
    if (systems == known) {
      return;
    }
    known = systems;
    bySystem.keySet().retainAll(systems.stream().map(system -> system.name).toList());
    for (Iterator<Follower> all = followers.values().iterator(); all.hasNext(); ) {
      Follower follower = all.next();
      follower.readers.removeIf(reader -> !bySystem.containsKey(reader.system));
      if (follower.readers.isEmpty()) {
        follower.collector.stop();
        all.remove();
      }
    }
  }

  /** By system, and then by component. */
  public List<Unseen> all() {
    return bySystem.values().stream().flatMap(asked -> asked.values().stream()).toList();
  }

  /** Goes on from what a snapshot holds, once the entities are restored. */
  public void restore(Unseen unseen) {
    if (bySystem
            .computeIfAbsent(unseen.system, name -> new TreeMap<>())
            .putIfAbsent(unseen.component, unseen)
        == null) {
      followerOf(unseen.component).readers.add(unseen);
    }
  }
}
