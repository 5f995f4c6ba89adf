package dev.orrery.spec.internal.expression.codegen;

import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.SearchHits;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.objectweb.asm.Label;

/**
 * A type-checked expression that can emit its own bytecode.
 *
 * <p>Null is represented by control flow: the emitted code either falls through with the value in
 * local variables, or jumps to an {@code ifNull} label. Numbers therefore need no boxing to be
 * nullable.
 */
public class Expr {
  /**
   * If an expression uses more local variable indexes than this, its temporaries are freed, so that
   * long expressions need few locals.
   */
  private static final int MAX_TEMPORARIES = 24;

  /** Emits code that falls through with the value, or jumps if the value is null. */
  public interface Emitter {
    Val emit(Code code, Label ifNull);
  }

  public static final Expr NULL = nullOf(Sort.NULL);

  public final Sort sort;

  /** Whether its value is always a {@link SearchHits}. */
  public final boolean isFound;

  /**
   * Whether this is a shuffled list. Ties between its elements then go to the first, and not to the
   * lowest entity id.
   */
  public boolean shuffled;

  private final Emitter emitter;

  public Expr(Sort sort, Emitter emitter) {
    this(sort, false, emitter);
  }

  public Expr(Sort sort, boolean isFound, Emitter emitter) {
    this.isFound = isFound;
    this.sort = sort;
    this.emitter = emitter;
  }

  public static Expr nullOf(Sort sort) {
    return new Expr(
        sort,
        (code, ifNull) -> {
          Val never = code.variable(sort);
          code.jumpIf(code.number(true), ifNull);
          return never;
        });
  }

  /**
   * Returns an expression whose value fits in one local, and which is null if any operand is null.
   */
  public static Expr strict(
      Sort sort, List<Expr> operands, BiFunction<Code, List<Val>, Local> operation) {
    return new Expr(
        sort,
        (code, ifNull) -> Val.of(sort, operation.apply(code, emitAll(operands, code, ifNull))));
  }

  /**
   * Returns a bool expression that is never null. It is false if the test jumps to its label, and
   * otherwise true.
   */
  public static Expr condition(BiConsumer<Code, Label> test) {
    return new Expr(
        Sort.BOOL, (code, ifNull) -> Val.of(Sort.BOOL, code.succeeds(no -> test.accept(code, no))));
  }

  public static List<Val> emitAll(List<Expr> operands, Code code, Label ifNull) {
    List<Val> values = new ArrayList<>();
    for (Expr operand : operands) {
      values.add(operand.emit(code, ifNull));
    }
    return values;
  }

  public final Val emit(Code code, Label ifNull) {
    int mark = code.mark();
    Val value = code.splits().emit(this, emitter, code, ifNull);
    return code.mark() - mark > MAX_TEMPORARIES ? code.keepOnly(mark, value) : value;
  }

  /**
   * Emits this bool as a long, 1 for true and 0 for false. Subclasses override it where they can
   * avoid a branch.
   */
  public Local bit(Code code, Label ifNull) {
    return code.call(Maths.class, "bit", emit(code, ifNull).slot());
  }

  /** Jumps unless this bool is true. Null counts as false. */
  public final void require(Code code, Label otherwise) {
    code.jumpUnless(emit(code, otherwise).slot(), otherwise);
  }
}
