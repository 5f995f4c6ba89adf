package dev.orrery.spec.internal.rules;

import static dev.orrery.spec.internal.model.Specs.node;

import dev.orrery.ecs.World;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;

/** Reads and writes of a simulation, made as a service makes them. */
public final class Runs {
  private Runs() {}

  /** The value of an expression, whose self is the entity with the key a, if there is one. */
  public static Object eval(Simulation simulation, String text) {
    var self = simulation.world().find("a");
    return simulation.read(
        () ->
            new Formula(
                    simulation.context(),
                    self != null,
                    scope -> scope.any(Expression.parse(Node.root(text))))
                .begin(simulation.context().occasions().inRead())
                .value(self));
  }

  public static double number(Simulation simulation, String text) {
    return ((Number) eval(simulation, text)).doubleValue();
  }

  public static RunReport run(Simulation simulation, String rule) {
    return simulation.write(() -> simulation.rules().runOnce(RuleSpec.parse(node(rule), "once")));
  }

  public static void put(Simulation simulation, String rule) {
    simulation.write(() -> simulation.rules().put(RuleSpec.parse(node(rule), "r")));
  }

  public static void write(Simulation simulation, Runnable work) {
    simulation.write(
        () -> {
          work.run();
          return true;
        });
  }

  /** The values of a component, in id order. */
  public static List<Object> column(World world, String name) {
    return world.group(name).toList().stream().map(entity -> world.get(entity, name)).toList();
  }
}
