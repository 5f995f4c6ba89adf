package dev.orrery.spec.internal.expression.codegen;

import dev.orrery.ecs.Group;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * An entity search, such as {@code near(5)} or {@code entities()}, whose group can still be
 * narrowed. A following {@code with} or {@code without} is pushed down into the search, so it needs
 * no test of each result.
 */
public final class SearchExpr extends Expr {
  public final Group group;
  private final Function<Group, SearchExpr> narrowed;

  /** Whether the search returns the whole group, whose size is known without listing it. */
  public final boolean whole;

  /** Whether every entity returned is active, as all entities in a spatial index are. */
  final boolean active;

  public SearchExpr(
      Group group,
      boolean whole,
      boolean active,
      Function<Group, SearchExpr> narrowed,
      Emitter emitter) {
    super(Sort.ENTITY.list(), true, emitter);
    this.group = group;
    this.active = active;
    this.whole = whole;
    this.narrowed = narrowed;
  }

  public SearchExpr narrow(UnaryOperator<Group> filter) {
    return narrowed.apply(filter.apply(group));
  }
}
