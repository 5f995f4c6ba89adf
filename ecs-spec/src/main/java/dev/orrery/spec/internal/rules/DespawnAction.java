package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.List;

/** Carries out a {@code despawn}. Compiled code calls its methods by name. */
public final class DespawnAction {
  private final World world;
  private final RunLog log;

  DespawnAction(World world, RunLog log) {
    this.world = world;
    this.log = log;
  }

  /** Despawns one entity, unless it is dead. */
  public void apply(long id) {
    log.reshaped = true;
    try {
      world.despawn(new Entity(id));
    } catch (WorldException refusal) {
      log.refused(refusal);
    }
  }

  /** Despawns every entity in a list. */
  public void apply(Object entities) {
    log.attempt(() -> ((List<?>) entities).forEach(entity -> world.despawn((Entity) entity)));
  }
}
