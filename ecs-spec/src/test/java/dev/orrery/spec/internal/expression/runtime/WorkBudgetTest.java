package dev.orrery.spec.internal.expression.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.functions.BuiltIns;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class WorkBudgetTest {
  @Test
  void listsThatPileUpOverManyRunsStopOnceTheHeapIsFull() {
    AtomicBoolean full = new AtomicBoolean();

    WorkBudget work = new WorkBudget();
    work.watch(
        bytes -> {
          if (full.get()) {
            throw WorldException.invalid("There is no memory.");
          }
        });
    Runnable runs =
        () -> {
          for (int run = 0; run < 1000; run++) {
            work.allow(WorkBudget.PER_TICK);
            work.produce(1000);
          }
        };
    runs.run();
    full.set(true);
    assertThatThrownBy(runs::run).hasMessageContaining("no memory");
  }

  @Test
  void aLongBodyCountsAsSeveralElements() {
    World world = World.builder().module(new HierarchyModule()).build();
    Context context = new Context(world, BuiltIns.TABLE, "position", Geometry.unbounded());
    Function<String, Object> sum =
        body -> {
          Expression expression = Expression.parse(Node.root("range(100).sum(i, " + body + ")"));
          context.work().allow(200);
          return new Formula(context, false, scope -> scope.any(expression)).begin(0).value(null);
        };
    assertThat(sum.apply("i + 1")).isEqualTo(5050L);
    assertThatThrownBy(() -> sum.apply("i" + " + 1".repeat(40)))
        .hasMessageContaining("more than 200 list elements");
  }
}
