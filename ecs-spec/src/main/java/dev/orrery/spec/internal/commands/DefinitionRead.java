package dev.orrery.spec.internal.commands;

import dev.orrery.spec.internal.data.ColumnTypes;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.rules.Rules;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reads that return a world's definitions. */
public sealed interface DefinitionRead<R> extends Read<R> {
  /** All definitions of one kind. */
  record Definitions(DefinitionKind kind) implements DefinitionRead<Object> {
    @Override
    public Object from(Simulation simulation) {
      return Json.object(
          "tick", simulation.world().getTick(), kind.plural(), kind.getAll(simulation));
    }
  }

  /** One definition. */
  record OneDefinition(DefinitionKind kind, String name) implements DefinitionRead<Outcome> {
    @Override
    public Outcome from(Simulation simulation) {
      return new Outcome(false, kind.get(simulation, name));
    }
  }

  /** All definitions as a world spec, without its name and tick rate. */
  record Spec() implements DefinitionRead<Map<String, @Nullable Object>> {
    @Override
    public Map<String, @Nullable Object> from(Simulation simulation) {
      return simulation.describe();
    }
  }

  /** The data needed to restart the world. */
  record ForRestart() implements DefinitionRead<RestartSource> {
    @Override
    public RestartSource from(Simulation simulation) {
      return RestartSource.of(simulation);
    }
  }

  /** The component types that a CSV import needs. */
  record Columns() implements DefinitionRead<ColumnTypes> {
    @Override
    public ColumnTypes from(Simulation simulation) {
      return ColumnTypes.of(simulation.world());
    }
  }

  /** The systems of modules, and then the rules, in running order. */
  record Systems() implements DefinitionRead<Object> {
    @Override
    public Object from(Simulation simulation) {
      Rules rules = simulation.rules();
      Stream<Object> ofModules =
          simulation.world().getSystems().stream()
              .filter(system -> rules.find(system.getName()) == null)
              .map(ReplyForms::system);
      return Json.object(
          "tick",
          simulation.world().getTick(),
          "systems",
          Stream.concat(ofModules, rules.all().stream().map(ReplyForms::rule)).toList());
    }
  }
}
