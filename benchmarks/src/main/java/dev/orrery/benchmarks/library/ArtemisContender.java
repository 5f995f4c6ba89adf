package dev.orrery.benchmarks.library;

import com.artemis.Archetype;
import com.artemis.ArchetypeBuilder;
import com.artemis.Aspect;
import com.artemis.Component;
import com.artemis.ComponentMapper;
import com.artemis.World;
import com.artemis.WorldConfiguration;
import com.artemis.systems.IteratingSystem;
import com.artemis.utils.IntBag;
import java.util.Arrays;
import java.util.List;

/** artemis-odb: int ids, an archetype, mappers and an iterating system. */
public final class ArtemisContender implements Contender {
  public static final class Position extends Component {
    double x;
    double y;
  }

  public static final class Velocity extends Component {
    double x;
    double y;
  }

  public static final class Health extends Component {
    int points;
  }

  public static final class A extends Component {}

  public static final class B extends Component {}

  public static final class C extends Component {}

  public static final class D extends Component {}

  public static final class E extends Component {}

  public static final class F extends Component {}

  @SuppressWarnings("NullAway.Init") // The world injects the mappers.
  private static final class Movement extends IteratingSystem {
    ComponentMapper<Position> positions;
    ComponentMapper<Velocity> velocities;

    Movement() {
      super(Aspect.all(Position.class, Velocity.class));
    }

    @Override
    protected void process(int entity) {
      Position position = positions.get(entity);
      Velocity velocity = velocities.get(entity);
      position.x += velocity.x * DT;
      position.y += velocity.y * DT;
    }
  }

  private final Movement movement = new Movement();
  private final World world;
  private final Archetype mover;
  private final ComponentMapper<Position> positions;
  private final ComponentMapper<Velocity> velocities;
  private final ComponentMapper<Health> healths;
  private int[] handles;
  private int[] chosen = {};

  ArtemisContender(int capacity) {
    world = new World(new WorldConfiguration().expectedEntityCount(capacity).setSystem(movement));
    mover = new ArchetypeBuilder().add(Position.class).add(Velocity.class).build(world);
    positions = world.getMapper(Position.class);
    velocities = world.getMapper(Velocity.class);
    healths = world.getMapper(Health.class);
    handles = new int[capacity];
  }

  /** Subscriptions and deletions catch up when the world is processed. */
  private void settle() {
    movement.setEnabled(false);
    world.process();
    movement.setEnabled(true);
  }

  @Override
  public void spawn(int[] slots) {
    for (int slot : slots) {
      int entity = world.create(mover);
      positions.get(entity).x = slot;
      Velocity velocity = velocities.get(entity);
      velocity.x = Contender.speed(slot);
      velocity.y = 1;
      handles[slot] = entity;
    }
    settle();
  }

  private List<ComponentMapper<?>> tags() {
    return List.of(
        world.getMapper(A.class),
        world.getMapper(B.class),
        world.getMapper(C.class),
        world.getMapper(D.class),
        world.getMapper(E.class),
        world.getMapper(F.class));
  }

  @Override
  public void spawnScenery(int count) {
    for (int i = 0; i < count; i++) {
      positions.create(world.create());
    }
    settle();
  }

  @Override
  public void tagAll() {
    List<ComponentMapper<?>> tags = tags();
    for (int slot = 0; slot < handles.length; slot++) {
      for (int bit = 0; bit < tags.size(); bit++) {
        if (((slot >> bit) & 1) != 0) {
          tags.get(bit).create(handles[slot]);
        }
      }
    }
    settle();
  }

  @Override
  public void choose(int[] slots) {
    chosen = Arrays.stream(slots).map(slot -> handles[slot]).toArray();
  }

  @Override
  public void move() {
    world.process();
  }

  @Override
  public void despawnChosen() {
    for (int entity : chosen) {
      world.delete(entity);
    }
    settle();
  }

  @Override
  public void despawnAll() {
    IntBag all = movement.getEntityIds();
    for (int i = 0; i < all.size(); i++) {
      world.delete(all.get(i));
    }
    settle();
  }

  @Override
  public void addHealthToChosen() {
    for (int i = 0; i < chosen.length; i++) {
      healths.create(chosen[i]).points = i + 1;
    }
    settle();
  }

  @Override
  public void removeHealthFromChosen() {
    for (int entity : chosen) {
      healths.remove(entity);
    }
    settle();
  }

  @Override
  public double sumChosen() {
    double sum = 0;
    for (int entity : chosen) {
      Position position = positions.get(entity);
      sum += position.x + position.y;
    }
    return sum;
  }

  @Override
  public void survey(Census census) {
    List<ComponentMapper<?>> mappers = tags();
    IntBag all = movement.getEntityIds();
    for (int i = 0; i < all.size(); i++) {
      int entity = all.get(i);
      int tags = 0;
      for (int bit = 0; bit < mappers.size(); bit++) {
        tags |= mappers.get(bit).has(entity) ? 1 << bit : 0;
      }
      Position position = positions.get(entity);
      int health = healths.has(entity) ? healths.get(entity).points : 0;
      census.count(position.x, position.y, health, tags);
    }
  }

  @Override
  public void forgetHandles() {
    handles = new int[0];
  }
}
