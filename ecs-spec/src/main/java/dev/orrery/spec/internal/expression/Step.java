package dev.orrery.spec.internal.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * Something that a rule does in a turn. Steps become code in the class of their unit, where each
 * call has one target, so the JIT compiler can inline a whole turn.
 */
public final class Step {
  /** The most steps in one method, since the JIT compiler passes over huge ones. */
  private static final int MAX_SIZE = 32;

  /** Takes a term's value, which {@link Term#last} or the program's registers give. */
  public interface Receiver {
    /** The entity that the value is for has been worked out; 0 if it was null. False to stop. */
    default boolean aim(long id) {
      return true;
    }

    /** The value has been worked out, or was null. */
    void take(boolean present);
  }

  private final Consumer<Code> writer;
  private final int size;

  private Step(int size, Consumer<Code> writer) {
    this.size = size;
    this.writer = writer;
  }

  /** Runs Java code. */
  public static Step calling(Runnable action) {
    return new Step(1, code -> code.call(code.constant(action, Runnable.class), "run"));
  }

  /** Works out the entity that a target belongs to, if there is a target, and then a value. */
  public static Step giving(@Nullable Target target, Term value, Receiver receiver) {
    return new Step(
        2,
        code -> {
          Slot to = code.constant(receiver, Receiver.class);
          Label done = new Label();
          if (target != null) {
            code.jumpUnless(code.call(to, "aim", target.emitOwnerId(code)), done);
          }
          code.call(to, "take", value.emitCall(code));
          code.place(done);
        });
  }

  /** This step, if a condition is true. */
  public Step onlyIf(Term condition) {
    return new Step(
        size + 1,
        code -> {
          Label done = new Label();
          code.jumpUnless(condition.emitCall(code), done);
          code.jumpUnless(code.call(Code.THIS, "flag"), done);
          writer.accept(code);
          code.place(done);
        });
  }

  /** These steps in order. */
  public static Step all(Unit unit, List<Step> steps) {
    List<Step> rest = steps;
    while (sizeOf(rest) > MAX_SIZE) {
      List<Step> methods = new ArrayList<>();
      for (int from = 0; from < rest.size(); from += MAX_SIZE / 2) {
        Term method =
            inline(rest.subList(from, Math.min(rest.size(), from + MAX_SIZE / 2))).in(unit);
        methods.add(new Step(1, method::emitCall));
      }
      rest = methods;
    }
    return inline(rest);
  }

  private static int sizeOf(List<Step> steps) {
    return steps.stream().mapToInt(step -> step.size).sum();
  }

  private static Step inline(List<Step> steps) {
    return new Step(sizeOf(steps), code -> steps.forEach(step -> step.writer.accept(code)));
  }

  /** A term whose {@link Term#test} takes this step. */
  public Term in(Unit unit) {
    return in(unit, null);
  }

  /** A term that takes this step and is true, unless there is a condition and that fails. */
  public Term in(Unit unit, @Nullable Term condition) {
    return unit.term(
        Expr.condition(
            (code, no) -> {
              if (condition != null) {
                code.jumpUnless(condition.emitCall(code), no);
                code.jumpUnless(code.call(Code.THIS, "flag"), no);
              }
              writer.accept(code);
            }));
  }
}
