package dev.orrery.service.commands;

import dev.orrery.ecs.World;
import dev.orrery.spec.data.Json;
import dev.orrery.spec.model.Simulation;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The questions about definitions. */
public sealed interface DefinitionRead<R> extends Read<R> {
  /** All definitions of one kind. */
  record Definitions(DefinitionKind kind) implements DefinitionRead<Object> {
    @Override
    public Object from(Simulation simulation) {
      Map<String, @Nullable Object> all = new LinkedHashMap<>();
      kind.names(simulation).forEach(name -> all.put(name, kind.get(simulation, name)));
      return Json.object("tick", simulation.world().getTick(), kind.plural(), all);
    }
  }

  /** One definition. */
  record OneDefinition(DefinitionKind kind, String name) implements DefinitionRead<Outcome> {
    @Override
    public Outcome from(Simulation simulation) {
      return new Outcome(false, kind.get(simulation, name));
    }
  }

  /** The systems in running order. */
  record Systems() implements DefinitionRead<Object> {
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
