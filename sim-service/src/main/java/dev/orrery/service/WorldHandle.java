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
 * A handle for reading, writing and controlling one of {@link Orrery}'s worlds. Like an HTTP write,
 * each write is atomic, is applied between two ticks and is recorded in the journal. Values are
 * records, or JSON-like maps, lists and scalars.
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
   * Runs a function on the world between two ticks, and returns its result. The world is blocked
   * while the function runs. The function must not write, and must not keep a reference to the
   * world, a query or a store. A later write through such a reference is rejected.
   */
  public <T extends @Nullable Object> T read(Function<World, T> reader) {
    return calls.await(worlds -> worlds.read(name, new MeasureRead.ByCode<>(reader)));
  }

  /**
   * Like {@link #read}, but the function can also queue {@link Writes}. They are applied atomically
   * when it returns, before any tick or other write. If the function throws or any write is
   * rejected, none is applied.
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
   * Delivers the events of the world of this name to a listener, until the returned registration is
   * closed. The world need not exist yet, so a bean may subscribe while it is being created.
   *
   * <p>The listener is called in order on a separate thread, and only after the changes are stored.
   * Replays and the history of a fork are not delivered, so no event arrives twice. The listener
   * may block, throw and use any handle. If it falls more than 65,536 events behind, those events
   * are dropped and it receives a {@link WorldEvent.Reset}.
   *
   * @throws WorldException if the world exists and the filter is invalid for it
   */
  public Registration subscribe(EventFilter filter, Consumer<WorldEvent> listener) {
    return calls.subscribe(name, filter, listener);
  }

  /** Spawns an entity with these records as its components. */
  public Entity spawn(Object... components) {
    return spawned(commands.spawn(null, components)).get(0);
  }

  /** Spawns an entity with a key. No other living entity may have that key. */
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

  /**
   * Merges values into the named components, field by field. A null value removes the component.
   */
  public void patch(Entity entity, Map<String, ? extends @Nullable Object> components) {
    write(commands.patch(entity, components));
  }

  /** Removes a component, if it is there. */
  public void remove(Entity entity, Class<?> type) {
    write(commands.remove(entity, type));
  }

  /** Despawns a living entity and its descendants. */
  public void despawn(Entity entity) {
    write(commands.despawn(entity));
  }

  /**
   * Sets a resource. A new name that closely resembles an existing one is rejected as a likely
   * typo.
   */
  public void setResource(String resource, Object value) {
    write(commands.setResource(resource, value));
  }

  /**
   * Runs a rule, given in JSON or YAML, once and returns how many entities it matched. The rule is
   * atomic: unlike with a read followed by a write, nothing can happen between its reads and its
   * changes.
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
   * Joins the world as the named player. Joining again under the same name returns the same entity
   * for as long as it lives. The ticket is a secret, so give it only to that player.
   *
   * @throws WorldException if the world is full, or its spec allows no players
   */
  public JoinResult join(String player) {
    PlayerTicket ticket = PlayerTicket.create();
    Command join =
        new PlayerCommand.Join(
            PlayerCommand.Join.checkName(Node.root(player)), player, ticket.digest());
    return new JoinResult((Entity) requireNonNull(write(join).value()), ticket.text());
  }

  /** Stops ticking, and ends any step that is in progress. */
  public void pause() {
    control(new Control.Pause());
  }

  /** Resumes ticking at the world's tick rate. */
  public void resume() {
    control(new Control.Resume());
  }

  /**
   * Runs this many ticks of a world that is not running, or fewer if it is paused in the meantime.
   *
   * @return the tick that the world has reached
   * @throws IllegalStateException if a system fails. The ticks before the failure remain in effect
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

  /** Stops the world and deletes it. */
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
