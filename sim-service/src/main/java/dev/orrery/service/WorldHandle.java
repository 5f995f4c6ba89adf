package dev.orrery.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.access.PlayerTicket;
import dev.orrery.service.internal.worlds.Control;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.MeasureRead;
import dev.orrery.spec.internal.commands.PlayerCommand;
import dev.orrery.spec.internal.commands.RuleCommand;
import dev.orrery.spec.internal.data.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One of {@link Orrery}'s worlds. Each write is atomic, lands between two ticks and is journalled,
 * as a request is. Values are records, or the maps, lists and scalars that JSON has.
 */
public final class WorldHandle {
  private final Calls calls;
  private final Commands commands;
  private final String name;

  WorldHandle(Calls calls, String name) {
    this.calls = calls;
    this.commands = new Commands(calls);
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

  /**
   * Like {@link #read}, for a function that also decides on writes. They are made as one when it
   * returns, before any tick or other write. If it throws, or one of them is refused, none is made.
   */
  public <T extends @Nullable Object> T readThenWrite(BiFunction<World, Writes, T> function) {
    List<T> result = new ArrayList<>(1);
    Writes writes = new Writes(commands);
    calls.await(
        worlds ->
            worlds.readThenWrite(
                name,
                world -> {
                  result.add(function.apply(world, writes));
                  return writes.close();
                }));
    return result.get(0);
  }

  /**
   * Calls back with the events of whichever world has this name, until the result is closed. There
   * need not be one yet, so a bean may subscribe as it is made.
   *
   * <p>The listener is called on a thread of its own, in order, and only with what is stored. It
   * never hears of a replay or of a fork's past, and so hears nothing twice. It may block, throw,
   * and use any handle. If it falls 65,536 events behind, it loses those and gets a {@link
   * WorldEvent.Reset}.
   *
   * @throws WorldException if the filter is wrong in the world that is there now
   */
  public Registration subscribe(EventFilter filter, Consumer<WorldEvent> listener) {
    return calls.subscribe(name, filter, listener);
  }

  /** Spawns an entity with these records as its components. */
  public Entity spawn(Object... components) {
    return spawned(commands.spawn(null, components)).get(0);
  }

  /** Spawns an entity with a key, which no living entity may have. */
  public Entity spawnWithKey(String key, Object... components) {
    return spawned(commands.spawn(key, components)).get(0);
  }

  /** Spawns one entity spec or a list, in JSON or YAML, and returns the top-level entities. */
  public List<Entity> spawnAll(String specs) {
    return spawned(commands.spawnAll(calls.parse(specs)));
  }

  private List<Entity> spawned(Command spawn) {
    return write(spawn).get("ids").elements().stream()
        .map(id -> (Entity) requireNonNull(id.value()))
        .toList();
  }

  /** Sets these records as components. */
  public void set(Entity entity, Object... components) {
    write(commands.set(entity, components));
  }

  /** Lays values over components by name, field by field. Null removes a component. */
  public void patch(Entity entity, Map<String, ? extends @Nullable Object> components) {
    write(commands.patch(entity, components));
  }

  /** Removes a component, if it is there. */
  public void remove(Entity entity, Class<?> type) {
    write(commands.remove(entity, type));
  }

  /** Despawns a living entity and its family. */
  public void despawn(Entity entity) {
    write(commands.despawn(entity));
  }

  /** Sets a resource. A new name that is close to a known one is refused as a slip. */
  public void setResource(String resource, Object value) {
    write(commands.setResource(resource, value));
  }

  /**
   * Runs a rule in JSON or YAML once, and returns how many entities it matched. Unlike a read and
   * then a write, nothing can come between what a rule reads and what it changes.
   */
  public int runOnce(String rule) {
    return matched(RuleCommand.RunOnce.of(calls.parse(rule)));
  }

  /** Calls a rule that has {@code args}, and returns how many entities it matched. */
  public int call(String rule, Map<String, ? extends @Nullable Object> arguments) {
    return matched(commands.call(rule, null, arguments));
  }

  /** Calls a rule that has {@code args} for one entity alone. */
  public CallResult call(
      String rule, Entity entity, Map<String, ? extends @Nullable Object> arguments) {
    Node report = write(commands.call(rule, entity, arguments));
    long tick = report.get("tick").whole(0, 0, Long.MAX_VALUE);
    return new CallResult(
        report.get("matched").whole(0, 0, 1) == 1,
        report.get("emitted").elements().stream()
            .map(
                event ->
                    new WorldEvent.Emitted(
                        name,
                        tick,
                        event.get("event").text(),
                        (Entity) event.get("source").value(),
                        event.get("data").map()))
            .toList());
  }

  private int matched(Command run) {
    return (int) write(run).get("matched").whole(0, 0, Integer.MAX_VALUE);
  }

  /**
   * Joins as the player of this name, who gets the same entity again for as long as that lives.
   * Give the ticket to that player alone.
   *
   * @throws WorldException if the world is full, or its spec has no <code>players</code>
   */
  public JoinResult join(String player) {
    PlayerTicket ticket = PlayerTicket.create();
    Command join =
        new PlayerCommand.Join(
            PlayerCommand.Join.checkName(Node.root(player)), player, ticket.digest());
    return new JoinResult((Entity) requireNonNull(write(join).value()), ticket.text());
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

  @Override
  public String toString() {
    return "world '" + name + "'";
  }
}
