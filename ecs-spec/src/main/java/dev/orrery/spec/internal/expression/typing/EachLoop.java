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

/** The loop of an action's {@code each}. */
public final class EachLoop {
  private final Conversions conversions;
  private final Expr list;
  private final boolean draws;
  private final FieldVariable element;
  private final Scope inner;

  /** Types the list, whose elements get this name. */
  public EachLoop(Scope scope, String variable, Expression text) {
    Unit unit = scope.unit;
    int drawsBefore = unit.uses.draws;
    conversions = unit.conversions;
    list = scope.matching("a list", sort -> sort.element() != null, text).inline().expr;
    draws = unit.uses.draws != drawsBefore;
    element = new FieldVariable(unit, Expr.nullOf(requireNonNull(list.sort.element())));
    inner = scope.with(variable, element);
  }

  /** The scope that has the variable. */
  public Scope scope() {
    return inner;
  }

  /** Takes one step for each element, or another if the list is null. */
  public Step around(Step body, Step ifNull) {
    return Step.of(
        code -> {
          Label none = new Label();
          Label done = new Label();
          // All draws of the list come before those of the body.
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

  /** A stored list may hold nulls, which get their turn too. */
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
