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
 * The order of a query by an expression. Nulls come last and ties go by id, in either direction.
 */
public record Sorting(Expression key, boolean descending) {
  private record Keyed(Entity entity, @Nullable Object key) {}

  /** These entities, which are in id order, in this order. */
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
