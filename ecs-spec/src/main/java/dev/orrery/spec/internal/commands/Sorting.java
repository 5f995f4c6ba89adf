package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.runtime.Ordering;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sort order of a query, given by an expression. In either direction, nulls come last and ties
 * are in id order.
 */
public record Sorting(Expression key, boolean descending) {
  private record Keyed(Entity entity, @Nullable Object key) {}

  /**
   * Returns the entities sorted. They must be given in id order, since the stable sort relies on
   * that for ties.
   */
  List<Entity> apply(Context context, List<Entity> entities) {
    Formula formula =
        new Formula(context, true, scope -> scope.ordered(key)).begin(context.occasions().inRead());
    Comparator<@Nullable Object> order = descending ? Ordering.DESCENDING : Ordering.ASCENDING;
    return entities.stream()
        .map(entity -> new Keyed(entity, formula.value(entity)))
        .sorted((a, b) -> order.compare(a.key, b.key))
        .map(Keyed::entity)
        .toList();
  }
}
