package dev.orrery.service.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.spec.data.Json;
import dev.orrery.spec.data.Node;
import dev.orrery.spec.model.EntitySpec;
import dev.orrery.spec.model.Simulation;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A write to a world. It is parsed off the world's thread, and applied there all or nothing. */
public sealed interface Command {
  /** Applies the write, and returns how to show its outcome once the world has been flushed. */
  Supplier<Outcome> applyTo(Simulation simulation);

  /** Spawns entities. */
  record Spawn(List<EntitySpec> specs, boolean upsert) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      List<Entity> ids = simulation.spawn(specs, upsert);
      return () -> new Outcome(true, Json.object("tick", simulation.world().getTick(), "ids", ids));
    }
  }

  /** Lays components over an entity, field by field. */
  record Patch(String entity, Node components) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      World world = simulation.world();
      Entity target = simulation.entity(entity);
      Map<String, @Nullable Object> values = components.map();
      components.perform(() -> world.patch(target, values));
      Supplier<Object> shown = Views.entityAfterFlush(world, target);
      return () -> new Outcome(false, shown.get());
    }
  }

  /** Despawns an entity and its family. */
  record Despawn(String entity) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      simulation.world().despawn(simulation.entity(entity));
      return Outcome.NOTHING;
    }
  }

  /** Replaces one component of an entity; null removes it. */
  record SetComponent(String entity, String name, Node value) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      World world = simulation.world();
      Entity target = simulation.entity(entity);
      value.performNamed(() -> world.set(target, name, value.value()));
      return () ->
          new Outcome(false, world.contains(target) ? Views.component(world, target, name) : null);
    }
  }

  /** Adds or replaces a definition. */
  record Define(DefinitionKind kind, String name, Node definition) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      boolean created = kind.put(simulation, name, definition);
      return () -> new Outcome(created, kind.get(simulation, name));
    }
  }

  /** Deletes a definition. */
  record Undefine(DefinitionKind kind, String name) implements Command {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      kind.delete(simulation, name);
      return Outcome.NOTHING;
    }
  }
}
