package dev.orrery.spec.internal.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Term;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExpressionPropertyTest {
  @Test
  void compiledExpressionsGiveWhatWalkingTheirTreesGives() {
    IntStream.range(0, Integer.getInteger("seeds", 80)).forEach(ExpressionPropertyTest::check);
  }

  private static void check(int seed) {
    Random random = new Random(seed);
    Model model = new Model(random);
    Trees trees = new Trees(random);
    trees.addLets(3);
    List<Tree> expressions =
        Trees.SORTS.stream().map(sort -> trees.of(sort, 1 + random.nextInt(4))).toList();

    model.define(trees.functions);
    Unit unit = new Unit(model.simulation.context(), true);
    unit.let(Node.root(trees.lets));
    List<Term> terms =
        expressions.stream()
            .map(tree -> unit.scope().any(Expression.parse(Node.root(tree.text()))))
            .toList();
    Program program = unit.link();
    program.begin(0);

    for (Entity self : model.rows.keySet()) {
      program.turn(self.id(), model.simulation.world().access().locate(self.id()));
      for (int i = 0; i < terms.size(); i++) {
        assertThat(terms.get(i).value())
            .as("seed %d, %s: %s with %s", seed, self, expressions.get(i).text(), trees.lets)
            .isEqualTo(expressions.get(i).in(new Tree.Turn(model, self, Map.of())));
      }
    }
  }
}
