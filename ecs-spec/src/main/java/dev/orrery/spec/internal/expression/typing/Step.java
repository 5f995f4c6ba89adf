package dev.orrery.spec.internal.expression.typing;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.objectweb.asm.Label;

/** A statement in generated code: something that a rule does in a turn, and that has no value. */
public final class Step {
  /**
   * A long list of steps is nested in groups of this size, so that each group can be split into its
   * own method.
   */
  private static final int AT_ONCE = 16;

  private final Expr body;

  private Step(Expr body) {
    this.body = body;
  }

  /**
   * Returns a step whose code this callback emits. The code must not use locals of the surrounding
   * code, because it may be split into its own method.
   */
  public static Step of(Consumer<Code> writer) {
    return new Step(
        new Expr(
            Sort.NULL,
            (code, never) -> {
              writer.accept(code);
              return Val.of(Sort.NULL);
            }));
  }

  /** Returns a step that runs these steps in order. */
  public static Step all(List<Step> steps) {
    if (steps.size() <= AT_ONCE) {
      return of(code -> steps.forEach(step -> step.emit(code)));
    }
    return all(
        IntStream.iterate(0, from -> from < steps.size(), from -> from + AT_ONCE)
            .mapToObj(from -> all(steps.subList(from, Math.min(steps.size(), from + AT_ONCE))))
            .toList());
  }

  /** Emits the step's code. */
  public void emit(Code code) {
    Label done = new Label();
    body.emit(code, done);
    code.place(done);
  }

  /** Returns a step that runs this one if the condition is true, and otherwise the other. */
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

  /** Wraps the step in a term, so that Java code can run it with {@link Term#test}. */
  public Term in(Unit unit) {
    return unit.term(Expr.condition((code, no) -> emit(code)));
  }
}
