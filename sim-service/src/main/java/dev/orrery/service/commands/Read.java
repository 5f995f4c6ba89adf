package dev.orrery.service.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.data.EntityTable;
import dev.orrery.spec.data.Json;
import dev.orrery.spec.model.Simulation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A question to a world, answered between two ticks.
 *
 * @param <R> the answer, which is immutable so that it can be encoded on another thread
 */
public sealed interface Read<R> {
  /** Answers it. */
  R from(Simulation simulation);

  /** One entity. */
  record OneEntity(String entity) implements Read<Object> {
    @Override
    public Object from(Simulation simulation) {
      return Views.entity(simulation.world(), simulation.entity(entity));
    }
  }

  /** The bare value of one component. */
  record OneComponent(String entity, String name) implements Read<Outcome> {
    @Override
    public Outcome from(Simulation simulation) {
      World world = simulation.world();
      Entity target = simulation.entity(entity);
      if (!world.contains(target, name) || !Json.shows(name, world.getComponents().typeOf(name))) {
        Set<String> held = Json.components(world.capture(List.of(target)).get(0)).keySet();
        throw WorldException.unknown(
            WorldException.Kind.NOT_FOUND, "component of " + target, name, held);
      }
      return new Outcome(false, Views.component(world, target, name));
    }
  }

  /** A page of the entities that pass a filter. */
  record Page(Listing listing) implements Read<Object> {
    @Override
    public Object from(Simulation simulation) {
      return listing.page(simulation);
    }
  }

  /** The entities that pass a filter, as a table. */
  record Export(Listing listing) implements Read<EntityTable> {
    @Override
    public EntityTable from(Simulation simulation) {
      return listing.table(simulation);
    }
  }

  /** All definitions of one kind. */
  record Definitions(DefinitionKind kind) implements Read<Object> {
    @Override
    public Object from(Simulation simulation) {
      Map<String, @Nullable Object> all = new LinkedHashMap<>();
      kind.names(simulation).forEach(name -> all.put(name, kind.get(simulation, name)));
      return Json.object("tick", simulation.world().getTick(), kind.plural(), all);
    }
  }

  /** One definition. */
  record OneDefinition(DefinitionKind kind, String name) implements Read<Outcome> {
    @Override
    public Outcome from(Simulation simulation) {
      return new Outcome(false, kind.get(simulation, name));
    }
  }

  /** The systems in running order. */
  record Systems() implements Read<Object> {
    @Override
    public Object from(Simulation simulation) {
      World world = simulation.world();
      return Json.object(
          "tick",
          world.getTick(),
          "systems",
          world.getSystems().stream().map(Views::system).toList());
    }
  }
}
