package dev.orrery.spec.internal.expression.typing;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.objectweb.asm.Label;

/** Something that a rule does in a turn, as code in the class of its unit. */
public final class Step {
  /** A long list of steps is made of parts of this many, which can be set apart. */
  private static final int AT_ONCE = 16;

  private final Expr body;

  private Step(Expr body) {
    this.body = body;
  }

  /** The code that this writes. It may use no local of the code around it. */
  public static Step of(Consumer<Code> writer) {
    return new Step(
        new Expr(
            Sort.NULL,
            (code, never) -> {
              writer.accept(code);
              return Val.of(Sort.NULL);
            }));
  }

  /** These steps in order. */
  public static Step all(List<Step> steps) {
    if (steps.size() <= AT_ONCE) {
      return of(code -> steps.forEach(step -> step.emit(code)));
    }
    return all(
        IntStream.iterate(0, from -> from < steps.size(), from -> from + AT_ONCE)
            .mapToObj(from -> all(steps.subList(from, Math.min(steps.size(), from + AT_ONCE))))
            .toList());
  }

  /** Writes its code. */
  public void emit(Code code) {
    Label done = new Label();
    body.emit(code, done);
    code.place(done);
  }

  /** This step if a condition is true, and otherwise another. */
  public Step orElse(Term condition, Step other) {
    condition.inline();
    return of(
        code -> {
          Label no = new Label();
          Label done = new Label();
          condition.expr.require(code, no);
          emit(code);
          code.otherwise(no, done, other::emit);
          code.place(done);
        });
  }

  /** A term whose {@link Term#test} takes this step. */
  public Term in(Unit unit) {
    return unit.term(Expr.condition((code, no) -> emit(code)));
  }
}
