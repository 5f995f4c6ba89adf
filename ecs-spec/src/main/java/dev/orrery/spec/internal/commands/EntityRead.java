package dev.orrery.spec.internal.commands;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.EntityTable;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The reads that return entities and their components. */
public sealed interface EntityRead<R> extends Read<R> {
  /**
   * A dry run of a spawn. It reports how many entities the spawn would create, the first few of
   * them, and the types of their components.
   */
  record Preview(Command spawn) implements EntityRead<Outcome> {
    private static final int SHOWN = 10;

    @Override
    public Outcome from(Simulation simulation) {
      return Trial.of(
          simulation,
          () ->
              new Outcome(
                  false,
                  describe(simulation.world(), Node.root(spawn.applyTo(simulation).get().body()))));
    }

    private static Object describe(World world, Node spawned) {
      List<Entity> entities =
          ((List<?>) requireNonNull(spawned.get("ids").value()))
              .stream().map(Entity.class::cast).toList();
      Map<String, Object> types = new TreeMap<>();
      world
          .getComponents()
          .getTypes()
          .forEach(
              (name, type) -> {
                if (Json.shows(name, type)
                    && entities.stream().anyMatch(entity -> world.contains(entity, name))) {
                  types.put(name, TypeSpec.describe(type));
                }
              });
      return Json.object(
          "count",
          entities.size(),
          "components",
          types,
          "entities",
          entities.stream().limit(SHOWN).map(entity -> ReplyForms.entity(world, entity)).toList(),
          "warnings",
          spawned.get("warnings").elements().stream().map(Node::text).toList());
    }
  }

  /** One entity. */
  record OneEntity(String entity) implements EntityRead<Object> {
    @Override
    public Object from(Simulation simulation) {
      return ReplyForms.entity(simulation.world(), simulation.entity(entity));
    }
  }

  /** The bare value of one component. */
  record OneComponent(String entity, String name) implements EntityRead<Outcome> {
    @Override
    public Outcome from(Simulation simulation) {
      World world = simulation.world();
      Entity target = simulation.entity(entity);
      if (!world.contains(target, name) || !Json.shows(name, world.getComponents().typeOf(name))) {
        Set<String> held = Json.components(world.capture(List.of(target)).get(0)).keySet();
        throw WorldException.unknown(
            WorldException.Kind.NOT_FOUND, "component of " + target, name, held);
      }
      return new Outcome(false, ReplyForms.component(world, target, name));
    }
  }

  /** A page of the entities that pass a filter. */
  record Query(Listing listing) implements EntityRead<Object> {
    @Override
    public Object from(Simulation simulation) {
      return listing.page(simulation);
    }
  }

  /** The entities that pass a filter, as a table. */
  record Export(Listing listing) implements EntityRead<EntityTable> {
    @Override
    public EntityTable from(Simulation simulation) {
      return listing.table(simulation);
    }
  }
}
