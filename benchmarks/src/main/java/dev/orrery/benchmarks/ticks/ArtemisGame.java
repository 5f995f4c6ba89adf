package dev.orrery.benchmarks.ticks;

import static dev.orrery.benchmarks.library.Contender.DT;

import com.artemis.Archetype;
import com.artemis.ArchetypeBuilder;
import com.artemis.Aspect;
import com.artemis.Component;
import com.artemis.ComponentMapper;
import com.artemis.World;
import com.artemis.WorldConfiguration;
import com.artemis.systems.IteratingSystem;
import com.artemis.utils.IntBag;
import dev.orrery.benchmarks.library.Contender;

/** artemis-odb: an archetype, mappers and iterating systems. It applies changes in batches. */
public final class ArtemisGame implements Game {
  public static final class Position extends Component {
    double x;
    double y;
  }

  public static final class Velocity extends Component {
    double x;
    double y;
  }

  public static final class Slot extends Component {
    int number;
  }

  public static final class Stunned extends Component {}

  public static final class Burn extends Component {
    int points;
  }

  private final class Movement extends IteratingSystem {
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

  private final class Recovery extends IteratingSystem {
    Recovery() {
      super(Aspect.one(Stunned.class, Burn.class));
    }

    @Override
    protected void process(int entity) {
      (script.work() == Script.Work.TAG ? stuns : burns).remove(entity);
    }
  }

  private final class Picking extends IteratingSystem {
    Picking() {
      super(Aspect.all(Slot.class));
    }

    @Override
    protected void process(int entity) {
      int slot = slots.get(entity).number;
      if (picks.has(slot)) {
        switch (script.work()) {
          case TAG -> stuns.create(entity);
          case COMPONENT -> burns.create(entity).points = slot + 1;
          case RENEWAL -> {
            world.delete(entity);
            spawn(slot);
          }
        }
      }
    }
  }

  private final Script script;
  private final Movement movement = new Movement();
  private final World game;
  private final Archetype mover;
  private final ComponentMapper<Position> positions;
  private final ComponentMapper<Velocity> velocities;
  private final ComponentMapper<Slot> slots;
  private final ComponentMapper<Stunned> stuns;
  private final ComponentMapper<Burn> burns;
  private Script.Picks picks;
  private int tick;

  ArtemisGame(Script script) {
    this.script = script;
    this.picks = script.picksOf(0);
    WorldConfiguration settings = new WorldConfiguration().expectedEntityCount(script.entities());
    settings.setSystem(movement);
    if (script.work() != Script.Work.RENEWAL) {
      settings.setSystem(new Recovery());
    }
    game = new World(settings.setSystem(new Picking()));
    mover =
        new ArchetypeBuilder().add(Position.class).add(Velocity.class).add(Slot.class).build(game);
    positions = game.getMapper(Position.class);
    velocities = game.getMapper(Velocity.class);
    slots = game.getMapper(Slot.class);
    stuns = game.getMapper(Stunned.class);
    burns = game.getMapper(Burn.class);
    for (int slot = 0; slot < script.entities(); slot++) {
      spawn(slot);
    }
  }

  private void spawn(int slot) {
    int entity = game.create(mover);
    positions.get(entity).x = slot;
    Velocity velocity = velocities.get(entity);
    velocity.x = Contender.speed(slot);
    velocity.y = 1;
    slots.get(entity).number = slot;
  }

  @Override
  public void tick() {
    picks = script.picksOf(++tick);
    game.process();
  }

  @Override
  public void survey(Contender.Census census) {
    IntBag all = movement.getEntityIds();
    for (int i = 0; i < all.size(); i++) {
      int entity = all.get(i);
      Position position = positions.get(entity);
      int points = burns.has(entity) ? burns.get(entity).points : 0;
      census.count(position.x, position.y, points, stuns.has(entity) ? 1 : 0);
    }
  }
}
