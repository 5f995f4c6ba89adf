package dev.orrery.spec.internal.expression.codegen;

import dev.orrery.ecs.Group;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A search whose filter is still open, so that {@code with} and {@code without} can join it. */
public final class SearchExpr extends Expr {
  public final Group group;
  private final Function<Group, SearchExpr> narrowed;

  /** Whether it gives the whole group, which knows its size without listing it. */
  public final boolean whole;

  /** Whether all that it gives are active, as those in a space are. */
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
