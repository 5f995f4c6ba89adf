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
 * An immutable save of a {@link Simulation}: a snapshot of its world, plus the definitions and
 * other state that the engine's world does not hold. Taking one is quick, because the definitions
 * are serialized only in {@link #toSnapshot}.
 */
public final class SavedWorld {
  private static final String SECTION = "spec";
  private static final String ORIGIN = "origin";
  private static final int VERSION = 1;

  private final Snapshot world;

  /**
   * The state beside the snapshot. Its keys are {@code spec} (the definitions without components
   * and resources), {@code writes} (the number of writes in this tick) and {@code samples}. Where
   * they apply, it also has the tables' {@code digests}, the players' {@code seats} and the
   * resource values of the {@code origin}.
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
   * Saves a simulation without its name and probe samples. This suits a read-only copy, which needs
   * neither and restores faster without them.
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

  /**
   * Reads a saved world from a snapshot. A snapshot that was taken through the Java library lists
   * modules, but has no definitions.
   */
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

  /** Serializes everything into one snapshot, so that a single digest covers all of it. */
  public Snapshot toSnapshot() {
    return world.withSection(SECTION, VERSION, ExactJson.write(rest.value()).getBytes(UTF_8));
  }

  /** The number of ticks that the world had run. */
  public long tick() {
    return world.getTick();
  }

  /** Returns the saved definitions, with the given top-level spec keys replaced. */
  public WorldDefinition definition(Map<String, @Nullable Object> overrides) {
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(rest.get("spec").map());
    spec.put("seed", world.getSeed());
    spec.put("strict", world.isStrict());
    spec.putAll(overrides);
    return new WorldDefinition(Node.root(spec), Map.of());
  }

  /**
   * Creates a simulation that continues from the saved state.
   *
   * @param definition the result of {@link #definition}; its seed becomes the seed of the new world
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
