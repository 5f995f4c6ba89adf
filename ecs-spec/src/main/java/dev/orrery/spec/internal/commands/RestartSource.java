package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The data needed to restart a world: its origin, its current definitions and its seed.
 *
 * @param definitions the current definitions, as a spec
 */
public record RestartSource(
    @Nullable Origin origin, Map<String, @Nullable Object> definitions, long seed) {
  /** Captures the restart data of a simulation. */
  public static RestartSource of(Simulation simulation) {
    return new RestartSource(
        simulation.origin(), simulation.describe(), simulation.world().getSeed());
  }

  /** Returns the origin, or throws an exception of the given kind if there is none. */
  public Origin requireOrigin(WorldException.Kind kind) {
    if (origin == null) {
      throw new WorldException(
          kind,
          "This world has no origin: release 1.0.0 or the library has made it, and its spec was not kept. PUT that spec to its route origin.");
    }
    return origin;
  }

  /**
   * Whether a request's {@code definitions} option asks for the current definitions rather than the
   * original ones.
   */
  public static boolean asksForPresent(Node definitions, boolean fallback) {
    if (definitions.isPresent() && !List.of("present", "original").contains(definitions.text())) {
      throw definitions.expected("present or original");
    }
    return definitions.isPresent() ? definitions.text().equals("present") : fallback;
  }

  /** Returns the spec to restart from, with the world's seed. */
  public Origin.Start start(boolean present, DocumentLimits limits) {
    Origin first = requireOrigin(WorldException.Kind.CONFLICT);
    Origin.Start start = present ? first.present(definitions, limits) : first.original(limits);
    start.spec().put("seed", seed);
    return start;
  }
}
