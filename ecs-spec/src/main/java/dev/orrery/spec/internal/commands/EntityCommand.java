package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that spawn, change and despawn entities. */
public sealed interface EntityCommand extends Command {
  /** Spawns entities. */
  record Spawn(List<EntitySpec> specs, boolean upsert) implements EntityCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      NearMisses typos = new NearMisses(simulation);
      List<Entity> ids = simulation.spawn(specs, upsert);
      return () ->
          new Outcome(
              true, typos.addTo(Json.object("tick", simulation.world().getTick(), "ids", ids)));
    }
  }

  /** Updates an entity's components field by field. Fields that are left out keep their values. */
  record Patch(String entity, Node components) implements EntityCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      World world = simulation.world();
      Entity target = simulation.entity(entity);
      Map<String, @Nullable Object> values = components.sortedMap();
      NearMisses typos = new NearMisses(simulation);
      components.perform(() -> world.patch(target, values));
      var shown = ReplyForms.entityAfterFlush(world, target);
      return () -> new Outcome(false, typos.addTo(shown.get()));
    }
  }

  /**
   * Like {@link Patch}, but also merges into json values and maps, which a patch replaces whole.
   */
  record Merge(String entity, Node components) implements EntityCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      World world = simulation.world();
      Entity target = simulation.entity(entity);
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      components
          .map()
          .forEach(
              (name, patch) ->
                  values.put(
                      name,
                      MergePatch.resolve(
                          world.getComponents().typeOf(name),
                          ReplyForms.component(world, target, name),
                          patch)));
      return new Patch(entity, components.withValue(values)).applyTo(simulation);
    }
  }

  /**
   * Despawns an entity with its children and linked entities, optionally detaching the children
   * first.
   */
  record Despawn(String entity, boolean keepChildren) implements EntityCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      Entity target = simulation.entity(entity);
      if (keepChildren) {
        Hierarchy.of(simulation.world()).removeChildren(target);
      }
      simulation.world().despawn(target);
      return Outcome.NOTHING;
    }
  }

  /** Replaces one component of an entity; null removes it. */
  record SetComponent(String entity, String name, Node value) implements EntityCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      World world = simulation.world();
      Entity target = simulation.entity(entity);
      value.performNamed(() -> world.set(target, name, value.value()));
      return () ->
          new Outcome(
              false, world.contains(target) ? ReplyForms.component(world, target, name) : null);
    }
  }
}
