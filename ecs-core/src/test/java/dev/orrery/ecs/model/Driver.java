package dev.orrery.ecs.model;

import dev.orrery.ecs.Blueprint;
import dev.orrery.ecs.Change;
import dev.orrery.ecs.Chunk;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.EntityState;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Observer;
import dev.orrery.ecs.Parents;
import dev.orrery.ecs.Query1;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Runs scripts on a real world. */
final class Driver implements Subject {
  record Hp(long value) {}

  record Pos(double x, double y) {}

  record Link(Entity to, List<Entity> all) {}

  /** The only class that is first used by a script, and so perhaps in a write that fails. */
  record Frozen() {}

  private static final Map<String, Class<?>> CLASSES =
      Map.of("hp", Hp.class, "pos", Pos.class, "link", Link.class, "frozen", Frozen.class);

  private static final class Places implements WorldModule {
    @Override
    public String getName() {
      return "places";
    }

    @Override
    public void install(Installation installation) {
      installation.declare(Pos.class);
      installation.declare(Link.class);
    }
  }

  final World world;
  final Query1<Hp> withHp;
  final List<Object> outcomes = new ArrayList<>();
  final List<Event> events = new ArrayList<>();

  /** The events in full: with keys, and with every field that a struct had at the time. */
  final List<String> verbatim = new ArrayList<>();

  private final Map<Integer, Registration> observers = new HashMap<>();
  private final boolean spared;

  /** A spared world is never sent an atomic write that will fail. */
  Driver(boolean spared) {
    this(spared, builder().build());
  }

  Driver(boolean spared, World world) {
    this.spared = spared;
    this.world = world;
    this.withHp = world.query(Hp.class);
  }

  static World.Builder builder() {
    return World.builder().module(new Places()).module(new Parents());
  }

  /** The numbers of all observers that were ever added. */
  Set<Integer> observerNumbers() {
    return observers.keySet();
  }

  @Override
  public long spawn(int count, String key, Map<String, Object> components, boolean typed) {
    Blueprint blueprint = world.blueprint().key(key);
    components.forEach(
        (name, value) -> {
          if (typed && CLASSES.containsKey(name)) {
            blueprint.set(toRecord(name, value));
          } else {
            blueprint.set(name, value);
          }
        });
    return blueprint.spawn(count).get(0).id();
  }

  @Override
  public boolean despawn(long id) {
    return world.despawn(new Entity(id));
  }

  @Override
  public void set(long id, String name, Object value, boolean typed) {
    if (!typed || !CLASSES.containsKey(name)) {
      world.set(new Entity(id), name, value);
    } else if (value == null) {
      world.remove(new Entity(id), CLASSES.get(name));
    } else {
      world.set(new Entity(id), toRecord(name, value));
    }
  }

  private static Object toRecord(String name, Object plain) {
    if (plain instanceof Vec2 at) {
      return new Pos(at.x(), at.y());
    }
    Map<?, ?> fields = (Map<?, ?>) plain;
    return switch (name) {
      case "hp" -> new Hp((Long) fields.get("value"));
      case "link" ->
          new Link(
              (Entity) fields.get("to"),
              ((List<?>) fields.get("all")).stream().map(Entity.class::cast).toList());
      default -> new Frozen();
    };
  }

  @Override
  public void patchStats(long id, Map<String, Object> fields) {
    world.patch(new Entity(id), Map.of("stats", fields));
  }

  @Override
  public void heal(boolean raw) {
    if (!raw) {
      withHp.update(hp -> new Hp(hp.value() + hp.value() % 2 * 3));
      return;
    }
    withHp.chunks(
        chunk -> {
          long[] hp = chunk.writeLongs("hp.value");
          for (int i = chunk.getOffset(); i < chunk.getEnd(); i++) {
            hp[i] += hp[i] % 2 * 3;
          }
        });
  }

  @Override
  public void failMidway(boolean raw) {
    if (raw) {
      withHp.chunks(
          chunk -> {
            chunk.writeLongs("hp.value")[chunk.getOffset()] = 99;
            world.despawn(chunk.entity(chunk.getOffset()));
            throw new Injected();
          });
    }
    withHp.updateWithEntity(
        (entity, hp) -> {
          if (entity.id() % 3 == 0) {
            throw new Injected();
          }
          return new Hp(99);
        });
    throw new Injected();
  }

  @Override
  public void deleteSpeed() {
    world.group("speed").each(entity -> world.remove(entity, "speed"));
    world.getComponents().delete("speed");
  }

  @Override
  public void inChunk(long id, Runnable body) {
    withHp.chunks(
        chunk -> {
          int index = indexOf(id, chunk);
          if (index >= 0) {
            long[] hp = chunk.writeLongs("hp.value");
            hp[index]++;
            body.run();
            hp[index]++;
          }
        });
  }

  private static int indexOf(long id, Chunk chunk) {
    for (int i = chunk.getOffset(); i < chunk.getEnd(); i++) {
      if (chunk.entity(i).id() == id) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public void inQuery(Runnable body) {
    world
        .group()
        .find(
            entity -> {
              body.run();
              return true;
            });
  }

  @Override
  public void defer(long id, Runnable body) {
    world.defer(new Entity(id), body);
  }

  @Override
  public void atomically(Runnable body, boolean fails) {
    world.atomically(
        () -> {
          if (!(fails && spared)) {
            body.run();
          }
          return null;
        });
  }

  @Override
  public void tick(Runnable system) {
    Registration added = world.addSystem("script", tick -> system.run());
    try (added) {
      world.tick();
    } catch (SystemFailedException e) {
      throw e.getCause() instanceof Injected injected ? injected : e;
    }
  }

  @Override
  public void flush() {
    world.flush();
  }

  @Override
  public void observe(Interest interest) {
    Observer observer =
        world
            .group(interest.with().toArray(String[]::new))
            .without(interest.without().toArray(String[]::new))
            .observe();
    if (interest.watched() != null && !interest.watched().equals(interest.with())) {
      observer = observer.watching(interest.watched().toArray(String[]::new));
    }
    Consumer<Change> listener = change -> hear(interest.number(), change);
    observers.put(
        interest.number(),
        interest.mirror()
            ? observer.onFlush(changes -> changes.forEach(listener))
            : observer.onAny(listener));
  }

  private void hear(int observer, Change change) {
    verbatim.add(observer + " " + change + change.getChanged() + change.getOld().getKey());
    events.add(
        new Event(
            observer,
            change.getKind().name(),
            change.getEntity().id(),
            valuesOf(change.getOld()),
            valuesOf(change.getCurrent()),
            Set.copyOf(change.getChanged()),
            change.isDespawned()));
  }

  private static Map<String, Object> valuesOf(EntityState state) {
    Map<String, Object> values = new HashMap<>();
    state.getNames().forEach(name -> values.put(name, sparse(name, state.getOrNull(name))));
    return values;
  }

  /** The model keeps only those fields of stats that were given, and none is given as zero. */
  static Object sparse(String name, Object value) {
    if (!name.equals("stats")) {
      return value;
    }
    Map<Object, Object> fields = new HashMap<>((Map<?, ?>) value);
    fields.values().removeIf(Double.valueOf(0)::equals);
    return fields;
  }

  @Override
  public void close(int observer) {
    observers.getOrDefault(observer, () -> {}).close();
  }

  @Override
  public void note(Object outcome) {
    outcomes.add(outcome);
  }
}
