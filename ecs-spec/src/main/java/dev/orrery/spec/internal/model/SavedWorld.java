package dev.orrery.spec.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A simulation at one moment: a snapshot of its world, and beside it what came as data. It is
 * immutable. Taking one is quick, since the definitions become bytes only in {@link #toSnapshot}.
 */
public final class SavedWorld {
  private static final String SECTION = "spec";
  private static final String ORIGIN = "origin";
  private static final int VERSION = 1;

  private final Snapshot world;

  /**
   * {@code spec} without components and resources, {@code writes} in this tick, {@code samples},
   * and if there are any, the tables' {@code digests}, the players' {@code seats} and the values of
   * the {@code origin}.
   */
  private final Node rest;

  private SavedWorld(Snapshot world, Node rest) {
    this.world = world;
    this.rest = rest;
  }

  /**
   * Saves a simulation between two ticks.
   *
   * @param heading the keys of a world spec that a simulation does not know: name, description and
   *     tickRate
   */
  public static SavedWorld of(Simulation simulation, Map<String, @Nullable Object> heading) {
    return of(simulation, heading, simulation.probes().save());
  }

  /**
   * The same for a copy that is only read, which needs no name and no samples, and is quicker to
   * restore without.
   */
  public static SavedWorld withoutSamples(Simulation simulation) {
    return of(simulation, Json.object("name", "copy"), Map.of());
  }

  private static SavedWorld of(
      Simulation simulation, Map<String, @Nullable Object> heading, Object samples) {
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(heading);
    spec.putAll(simulation.settings());
    spec.putAll(simulation.describeBehaviour());
    Map<String, @Nullable Object> rest =
        Json.object(
            "spec",
            spec,
            "writes",
            simulation.context().occasions().writesInTick(),
            "samples",
            samples);
    Snapshot world = simulation.world().snapshot();
    Origin origin = simulation.origin();
    if (origin != null) {
      rest.put(ORIGIN, origin.save());
    }
    if (!simulation.tables().catalog().all().isEmpty()) {
      rest.put("digests", simulation.tables().save());
    }
    Players players = simulation.players();
    if (players != null) {
      rest.put("seats", players.save());
    }
    return new SavedWorld(
        origin == null ? world : world.withSection(ORIGIN, VERSION, origin.packed),
        Node.root(rest));
  }

  /** What a snapshot holds. One that the library took has modules, but no definitions. */
  public static SavedWorld of(Snapshot snapshot) {
    Snapshot.Section section = snapshot.findSection(SECTION);
    if (section == null) {
      Object spec = Json.object("modules", List.copyOf(snapshot.getModules().keySet()));
      return new SavedWorld(snapshot, Node.root(Json.object("spec", spec)));
    }
    if (section.getVersion() > VERSION) {
      throw WorldException.invalid(
          "The snapshot's definitions have version %d, and this release reads up to %d. Use a newer release."
              .formatted(section.getVersion(), VERSION));
    }
    return new SavedWorld(snapshot, ExactJson.read(new String(section.getBytes(), UTF_8)));
  }

  /** All of it under one digest. */
  public Snapshot toSnapshot() {
    return world.withSection(SECTION, VERSION, ExactJson.write(rest.value()).getBytes(UTF_8));
  }

  /** The number of ticks that the world had run. */
  public long tick() {
    return world.getTick();
  }

  /** Its definitions, with these keys of a world spec in place of its own. */
  public WorldDefinition definition(Map<String, @Nullable Object> overrides) {
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(rest.get("spec").map());
    spec.put("seed", world.getSeed());
    spec.put("strict", world.isStrict());
    spec.putAll(overrides);
    return new WorldDefinition(Node.root(spec), Map.of());
  }

  /**
   * Makes a simulation that goes on from here.
   *
   * @param definition from {@link #definition}; its seed is that of the new world
   */
  public Simulation restore(
      WorldDefinition definition, Collection<? extends WorldModule> offered, WorldLimits limits) {
    Simulation simulation = definition.restore(world, offered, limits);
    simulation.context().occasions().restore(rest.get("writes").whole(0, 0, Long.MAX_VALUE));
    simulation.probes().restore(rest.get("samples"));
    simulation.tables().restore(rest.get("digests"));
    if (rest.get("seats").isPresent()) {
      simulation.requirePlayers().restore(rest.get("seats"));
    }
    Snapshot.Section origin = world.findSection(ORIGIN);
    if (origin != null) {
      simulation.setOrigin(Origin.restore(origin.getBytes(), rest.get(ORIGIN)));
    }
    return simulation;
  }
}
