package dev.orrery.spec.internal.expression.typing;

import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Pipeline;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.List;
import org.objectweb.asm.Label;

/** Compiles the {@code each} of an action into a loop over a list. */
public final class EachLoop {
  private final Conversions conversions;
  private final Expr list;
  private final boolean draws;
  private final FieldVariable element;
  private final Scope inner;

  /** Type-checks the list expression, and declares the loop variable. */
  public EachLoop(Scope scope, String variable, Expression text) {
    Unit unit = scope.unit;
    int drawsBefore = unit.uses.draws;
    conversions = unit.conversions;
    list = scope.matching("a list", sort -> sort.element() != null, text).inline().expr;
    draws = unit.uses.draws != drawsBefore;
    element = new FieldVariable(unit, Expr.nullOf(requireNonNull(list.sort.element())));
    inner = scope.with(variable, element);
  }

  /** Returns the scope of the loop body, which includes the loop variable. */
  public Scope scope() {
    return inner;
  }

  /**
   * Returns a step that runs {@code body} for each element, or runs {@code ifNull} if the list is
   * null.
   */
  public Step around(Step body, Step ifNull) {
    return Step.of(
        code -> {
          Label none = new Label();
          Label done = new Label();
          // The list's random draws must all come before the body's, so a pipeline that draws is
          // not fused with the
          // body.
          if (list.isFound || (list instanceof Pipeline && !draws)) {
            stream(code, none, body);
          } else {
            listAndLoop(code, none, body);
          }
          code.otherwise(none, done, ifNull::emit);
          code.place(done);
        });
  }

  private void stream(Code code, Label ifNull, Step body) {
    Pipeline.of(conversions, list)
        .loop
        .write(
            code,
            ifNull,
            (value, next, done) -> {
              element.set(code, value);
              body.emit(code);
            });
  }

  /**
   * Builds the list and then loops over it. A stored list may contain nulls, and the body runs for
   * those too.
   */
  private void listAndLoop(Code code, Label ifNull, Step body) {
    Local elements = code.cast(conversions.box(code, list.emit(code, ifNull)), List.class);
    code.count(
        code.number(0),
        code.call(elements, "size"),
        (index, next) -> {
          code.call(conversions.work(code), "visit", code.number(1L));
          Local boxed = code.call(elements, "get", index);
          element.set(
              code, (same, none) -> conversions.unbox(code, element.expr.sort, boxed, none));
          body.emit(code);
        });
  }
}
