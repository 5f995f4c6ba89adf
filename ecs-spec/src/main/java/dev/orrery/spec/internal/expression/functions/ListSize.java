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

/**
 * The {@code size()} of a {@link Pipeline}, computed by counting in the loop without building a
 * list.
 */
final class ListSize extends Expr {

  private final Pipeline list;

  ListSize(Pipeline list) {
    super(Sort.INT, (code, ifNull) -> count(code, ifNull, list, null));
    this.list = list;
  }

  /**
   * Whether counting may stop early with no effect other than saving time.
   *
   * <p>Stopping early means evaluating the bound before the list. If either side draws random
   * numbers, that changes the order of the draws. Seeded runs rely on the changed order for lists
   * that begin with {@code near}, and on the normal order for all others.
   */
  boolean mayStopEarly(boolean draws) {
    return list.unordered != null && (!draws || list.beginsWithNear);
  }

  /**
   * Returns a comparison of the size with a bound, which stops counting once the count exceeds the
   * bound.
   */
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
