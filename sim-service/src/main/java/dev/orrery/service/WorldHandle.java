package dev.orrery.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.commands.Command;
import dev.orrery.service.internal.commands.DefinitionCommand;
import dev.orrery.service.internal.commands.DefinitionKind;
import dev.orrery.service.internal.commands.EntityCommand;
import dev.orrery.service.internal.commands.MeasureRead;
import dev.orrery.service.internal.commands.RuleCommand;
import dev.orrery.service.internal.worlds.Control;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.rules.RuleSpec;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One of {@link Orrery}'s worlds. Each write is atomic, lands between two ticks and is journalled,
 * as a request is. Values are records, or the maps, lists and scalars that JSON has.
 */
public final class WorldHandle {
  private final Calls calls;
  private final String name;

  WorldHandle(Calls calls, String name) {
    this.calls = calls;
    this.name = name;
  }

  /** The world's name. */
  public String getName() {
    return name;
  }

  /**
   * Lends the world to a function between two ticks, and returns its result. The world waits
   * meanwhile. The function may not write, and must not keep the world, a query or a store: a write
   * through one that it has kept is refused.
   */
  public <T extends @Nullable Object> T read(Function<World, T> reader) {
    return calls.await(worlds -> worlds.read(name, new MeasureRead.ByCode<>(reader)));
  }

  /** Spawns an entity with these records as its components. */
  public Entity spawn(Object... components) {
    Node spec = calls.plain(Map.of("components", PlainData.byName(components)));
    return spawnSpecs(spec).get(0);
  }

  /** Spawns one entity spec or a list, in JSON or YAML, and returns the top-level entities. */
  public List<Entity> spawnAll(String specs) {
    return spawnSpecs(calls.parse(specs));
  }

  private List<Entity> spawnSpecs(Node specs) {
    return write(new EntityCommand.Spawn(EntitySpec.parseAll(specs), false))
        .get("ids")
        .elements()
        .stream()
        .map(id -> (Entity) requireNonNull(id.value()))
        .toList();
  }

  /** Sets these records as components. */
  public void set(Entity entity, Object... components) {
    patch(entity, PlainData.byName(components));
  }

  /** Lays values over components by name, field by field. Null removes a component. */
  public void patch(Entity entity, Map<String, ? extends @Nullable Object> components) {
    write(new EntityCommand.Patch(idOf(entity), calls.plain(components)));
  }

  /** Removes a component, if it is there. */
  public void remove(Entity entity, Class<?> type) {
    write(new EntityCommand.SetComponent(idOf(entity), PlainData.nameOf(type), Node.root(null)));
  }

  /** Despawns a living entity and its family. */
  public void despawn(Entity entity) {
    write(new EntityCommand.Despawn(idOf(entity), false));
  }

  /** Sets a resource. A new name that is close to a known one is refused as a slip. */
  public void setResource(String resource, Object value) {
    write(
        new DefinitionCommand.Define(DefinitionKind.RESOURCES, resource, calls.plain(value), null));
  }

  /**
   * Runs a rule in JSON or YAML once, and returns how many entities it matched. Unlike a read and
   * then a write, nothing can come between what a rule reads and what it changes.
   */
  public int runOnce(String rule) {
    return matched(new RuleCommand.RunOnce(RuleSpec.parse(calls.parse(rule), "run")));
  }

  /** Calls a rule that has {@code args}, and returns how many entities it matched. */
  public int call(String rule, Map<String, ? extends @Nullable Object> arguments) {
    return matched(new RuleCommand.Call(rule, calls.plain(arguments), null));
  }

  private int matched(Command run) {
    return (int) write(run).get("matched").whole(0, 0, Integer.MAX_VALUE);
  }

  /** Stops ticking, and ends a step under way. */
  public void pause() {
    control(new Control.Pause());
  }

  /** Ticks at the world's pace. */
  public void resume() {
    control(new Control.Resume());
  }

  /**
   * Runs this many ticks of a world that is not running, or fewer if it is paused meanwhile.
   *
   * @return the tick that the world has reached
   * @throws IllegalStateException if a system fails. The ticks before that stand
   */
  public long step(long ticks) {
    if (ticks < 1) {
      throw WorldException.invalid("Cannot step " + ticks + " ticks. Step at least 1.");
    }
    WorldInfo world = control(new Control.Step(ticks, null));
    WorldInfo.Failure failure = world.error();
    if (failure != null) {
      throw new IllegalStateException(
          "The world '%s' failed in tick %d, in '%s': %s"
              .formatted(name, failure.tick(), failure.system(), failure.message()));
    }
    return world.tick();
  }

  /** Stops the world and forgets it. */
  public void delete() {
    calls.await(worlds -> worlds.delete(name));
  }

  private WorldInfo control(Control control) {
    return calls.await(worlds -> worlds.control(name, control, null)).world();
  }

  private Node write(Command command) {
    return Node.root(calls.await(worlds -> worlds.write(name, command)).body());
  }

  private static String idOf(Entity entity) {
    return Long.toString(entity.id());
  }

  @Override
  public String toString() {
    return "world '" + name + "'";
  }
}
