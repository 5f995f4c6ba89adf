package dev.orrery.spec.internal.expression.functions;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Pipeline;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/** The size of a list that is code. */
final class ListSize extends Expr {

  private final Pipeline list;

  ListSize(Pipeline list) {
    super(Sort.INT, (code, ifNull) -> count(code, ifNull, list, null));
    this.list = list;
  }

  /**
   * Whether nothing but time depends on how far it goes. The bound is then worked out first. Where
   * either side draws, that changes the order of the draws, which seeded runs have for a {@code
   * near} and for nothing else.
   */
  boolean mayStopEarly(boolean draws) {
    return list.unordered != null && (!draws || list.beginsWithNear);
  }

  /** A comparison, for which counting stops once it is past the bound. */
  Expr against(Expr bound, Operators.Comparison comparison) {
    return Expr.condition(
        (code, no) -> {
          Val limit = bound.emit(code, no);
          Val count = count(code, no, list, limit);
          code.jumpUnless(comparison.test(code, asSortOf(code, limit, count.slot()), limit), no);
        });
  }

  private static Val count(Code code, Label ifNull, Pipeline list, @Nullable Val limit) {
    Local count = code.variable(long.class);
    list.count(
        code,
        ifNull,
        count,
        done -> {
          if (limit != null) {
            Local counted = asSortOf(code, limit, count).slot();
            code.jumpIf(code.call(Maths.class, "less", limit.slot(), counted), done);
          }
        });
    return Val.of(Sort.INT, count);
  }

  private static Val asSortOf(Code code, Val number, Local count) {
    return Val.of(
        number.sort(),
        number.sort().is(Sort.Kind.INT) ? count : code.call(Maths.class, "widen", count));
  }
}
