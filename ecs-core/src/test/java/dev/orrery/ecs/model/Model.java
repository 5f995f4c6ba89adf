package dev.orrery.ecs.model;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.NOT_FOUND;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** A world as plain maps. It undoes by keeping a copy, and observes by comparing copies. */
final class Model implements Subject {
  static final class State {
    /** Each entity's map is replaced, never changed. */
    final TreeMap<Long, Map<String, Object>> entities = new TreeMap<>();

    final Map<String, Long> keys = new HashMap<>();
    final Set<String> statsFields = new HashSet<>();
    final List<Listener> listeners = new ArrayList<>();
    final List<Long> deaths = new ArrayList<>();
    Class<?> speedType;
    long nextId = 1;
    long skipped;

    State copy() {
      State copy = new State();
      copy.entities.putAll(entities);
      copy.keys.putAll(keys);
      copy.statsFields.addAll(statsFields);
      copy.listeners.addAll(listeners);
      copy.deaths.addAll(deaths);
      copy.speedType = speedType;
      copy.nextId = nextId;
      copy.skipped = skipped;
      return copy;
    }
  }

  private record Listener(Interest interest, Map<Long, Map<String, Object>> told, int deathsTold) {}

  private record Cell(long id, String name) {}

  final List<Object> outcomes = new ArrayList<>();
  final List<Event> events = new ArrayList<>();
  State state = new State();

  private final List<Runnable> commands = new ArrayList<>();
  private final Set<Long> pending = new HashSet<>();
  private final Set<Long> doomed = new HashSet<>();
  private final Set<Cell> awaited = new HashSet<>();
  private int deferring;

  @Override
  public long spawn(int count, String key, Map<String, Object> components, boolean typed) {
    components.forEach(this::checkType);
    long first = state.nextId;
    if (deferring == 0) {
      place(first, count, key, components);
    } else {
      commands.add(() -> place(first, count, key, components));
      Stream.iterate(first, id -> id + 1).limit(count).forEach(pending::add);
    }
    components.forEach(this::infer);
    state.nextId += count;
    return first;
  }

  private void place(long first, int count, String key, Map<String, Object> components) {
    refuseIf(state.keys.containsKey(key), CONFLICT);
    components.forEach(this::checkParent);
    for (long id = first; id < first + count; id++) {
      state.entities.put(id, components);
    }
    if (key != null) {
      state.keys.put(key, first);
    }
  }

  @Override
  public boolean despawn(long id) {
    if (deferring > 0) {
      boolean first = (isAlive(id) || pending.contains(id)) && doomed.add(id);
      if (first) {
        queue(id, () -> despawn(id));
      }
      return first;
    }
    if (state.entities.remove(id) == null) {
      return false;
    }
    state.keys.values().remove(id);
    state.deaths.add(id);
    holders(id).forEach(this::despawn);
    return true;
  }

  private List<Long> holders(long parent) {
    return state.entities.keySet().stream()
        .filter(id -> new Entity(parent).equals(get(id, "parent")))
        .toList();
  }

  @Override
  public void set(long id, String name, Object value, boolean typed) {
    checkType(name, value);
    if (deferring > 0 && mustWait(id, name, value)) {
      awaited.add(new Cell(id, name));
      queue(id, () -> put(id, name, value));
    } else {
      put(id, name, value);
    }
    infer(name, value);
  }

  private boolean mustWait(long id, String name, Object value) {
    if (!isAlive(id) || (get(id, name) == null) != (value == null)) {
      return true;
    }
    boolean refusedNow = name.equals("parent") && value instanceof Entity to && !isAlive(to.id());
    if (value == null || refusedNow) {
      return pending.contains(id);
    }
    return doomed.contains(id) || awaited.contains(new Cell(id, name));
  }

  private void put(long id, String name, Object value) {
    refuseIf(!isAlive(id), NOT_FOUND);
    checkParent(name, value);
    Map<String, Object> components = new HashMap<>(state.entities.get(id));
    components.compute(name, (unused, old) -> value);
    state.entities.put(id, components);
  }

  @Override
  public void patchStats(long id, Map<String, Object> fields) {
    if (pending.contains(id) && mustWait(id, "stats", fields)) {
      awaited.add(new Cell(id, "stats"));
      queue(id, () -> patchStats(id, fields));
      return;
    }
    Map<Object, Object> merged = new HashMap<>();
    if (get(id, "stats") instanceof Map<?, ?> held) {
      merged.putAll(held);
    }
    merged.putAll(fields);
    set(id, "stats", merged, false);
  }

  @Override
  public void heal(boolean raw) {
    open(
        () -> {
          for (long id : List.copyOf(state.entities.keySet())) {
            if (get(id, "hp") == null) {
              continue;
            }
            Object healed = Map.of("value", hp(id) + hp(id) % 2 * 3);
            if (!raw && awaited.contains(new Cell(id, "hp"))) {
              queue(id, () -> replaceIfHeld(id, healed));
            } else {
              put(id, "hp", healed);
            }
          }
        });
  }

  private void replaceIfHeld(long id, Object hp) {
    if (get(id, "hp") != null) {
      put(id, "hp", hp);
    }
  }

  @Override
  public void failMidway(boolean raw) {
    throw new Injected();
  }

  @Override
  public void deleteSpeed() {
    List.copyOf(state.entities.keySet()).forEach(id -> put(id, "speed", null));
    refuseIf(state.speedType == null, NOT_FOUND);
    state.speedType = null;
  }

  @Override
  public void inChunk(long id, Runnable body) {
    if (get(id, "hp") != null) {
      open(
          () -> {
            put(id, "hp", Map.of("value", hp(id) + 1));
            body.run();
            put(id, "hp", Map.of("value", hp(id) + 1));
          });
    }
  }

  @Override
  public void inQuery(Runnable body) {
    if (!state.entities.isEmpty()) {
      open(body);
    }
  }

  @Override
  public void defer(long id, Runnable body) {
    if (deferring == 0) {
      atomically(body, false);
    } else {
      Scripts.NAMES.forEach(name -> awaited.add(new Cell(id, name)));
      queue(id, () -> atomically(body, false));
    }
  }

  @Override
  public void atomically(Runnable body, boolean fails) {
    int outer = deferring;
    deferring = 0;
    takeCommands().forEach(this::runOrSkip);
    State before = state.copy();
    try {
      body.run();
    } catch (RuntimeException e) {
      state = before;
      throw e;
    } finally {
      deferring = outer;
    }
  }

  @Override
  public void tick(Runnable system) {
    flush();
    try {
      open(system);
    } finally {
      flush();
    }
  }

  private void open(Runnable body) {
    List<Runnable> taken;
    deferring++;
    try {
      body.run();
    } finally {
      taken = --deferring == 0 ? takeCommands() : List.of();
    }
    taken.forEach(this::runOrSkip);
  }

  private void queue(long id, Runnable command) {
    commands.add(command);
    if (isAlive(id)) {
      pending.add(id);
    }
  }

  private List<Runnable> takeCommands() {
    List<Runnable> taken = List.copyOf(commands);
    commands.clear();
    pending.clear();
    doomed.clear();
    awaited.clear();
    return taken;
  }

  private void runOrSkip(Runnable command) {
    try {
      command.run();
    } catch (WorldException refusal) {
      state.skipped++;
    }
  }

  @Override
  public void observe(Interest interest) {
    state.listeners.add(upToDate(interest));
  }

  @Override
  public void close(int observer) {
    state.listeners.removeIf(listener -> listener.interest.number() == observer);
  }

  @Override
  public void flush() {
    state.listeners.stream().filter(l -> !l.interest.mirror()).forEach(this::tell);
    state.listeners.stream().filter(l -> l.interest.mirror()).forEach(this::tell);
    state.listeners.replaceAll(listener -> upToDate(listener.interest));
  }

  private Listener upToDate(Interest interest) {
    Map<Long, Map<String, Object>> view = new HashMap<>();
    state.entities.forEach(
        (id, components) -> {
          if (components.keySet().containsAll(interest.with())
              && Collections.disjoint(components.keySet(), interest.without())) {
            view.put(id, new HashMap<>(components));
            if (interest.watched() != null) {
              view.get(id).keySet().retainAll(interest.watched());
            }
          }
        });
    return new Listener(interest, view, state.deaths.size());
  }

  private void tell(Listener listener) {
    Interest interest = listener.interest;
    Map<Long, Map<String, Object>> view = upToDate(interest).told;
    List<Long> deaths = state.deaths.subList(listener.deathsTold, state.deaths.size());
    for (long id : union(view.keySet(), listener.told.keySet())) {
      Map<String, Object> old = listener.told.getOrDefault(id, Map.of());
      Map<String, Object> now = new HashMap<>(view.getOrDefault(id, Map.of()));
      Set<String> changed = union(old.keySet(), now.keySet());
      changed.removeIf(name -> Objects.equals(old.get(name), now.get(name)));
      if (interest.mirror() && now.get("link") instanceof Map<?, ?> link) {
        if (!keep(link, target -> !deaths.contains(target)).equals(link)) {
          changed.add("link");
        }
        now.put("link", keep(link, this::isAlive));
      }
      String kind =
          !listener.told.containsKey(id) ? "ADD" : view.containsKey(id) ? "CHANGE" : "REMOVE";
      if (!kind.equals("CHANGE") || !changed.isEmpty()) {
        events.add(new Event(interest.number(), kind, id, old, now, changed, !isAlive(id)));
      }
    }
  }

  private static Map<String, Object> keep(Map<?, ?> link, LongPredicate test) {
    Map<String, Object> kept = new HashMap<>();
    kept.put("to", test.test(((Entity) link.get("to")).id()) ? link.get("to") : null);
    kept.put(
        "all",
        ((List<?>) link.get("all")).stream().filter(e -> test.test(((Entity) e).id())).toList());
    return kept;
  }

  private static <T> Set<T> union(Set<T> a, Set<T> b) {
    Set<T> both = new TreeSet<>(a);
    both.addAll(b);
    return both;
  }

  @Override
  public void note(Object outcome) {
    outcomes.add(outcome);
  }

  private boolean isAlive(long id) {
    return state.entities.containsKey(id);
  }

  private Object get(long id, String name) {
    return state.entities.getOrDefault(id, Map.of()).get(name);
  }

  private long hp(long id) {
    return (Long) ((Map<?, ?>) get(id, "hp")).get("value");
  }

  private void checkType(String name, Object value) {
    boolean fixed = name.equals("speed") && value != null && state.speedType != null;
    refuseIf(fixed && !state.speedType.isInstance(value), INVALID);
  }

  private void checkParent(String name, Object value) {
    refuseIf(name.equals("parent") && value instanceof Entity to && !isAlive(to.id()), INVALID);
  }

  private void infer(String name, Object value) {
    if (name.equals("speed") && value != null) {
      state.speedType = value.getClass();
    } else if (name.equals("stats") && value instanceof Map<?, ?> fields) {
      fields.keySet().forEach(field -> state.statsFields.add((String) field));
    }
  }

  private static void refuseIf(boolean wrong, WorldException.Kind kind) {
    if (wrong) {
      throw new WorldException(kind, "refused by the model");
    }
  }
}
