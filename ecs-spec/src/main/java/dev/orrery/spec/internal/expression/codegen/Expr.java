package dev.orrery.spec.internal.expression.codegen;

import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.SearchHits;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.objectweb.asm.Label;

/** A typed expression, which knows how to write its own code. */
public class Expr {
  /** Past this many temporaries, a value is moved down so that long expressions need few locals. */
  private static final int MAX_TEMPORARIES = 24;

  /** Writes code that falls through with the value, or jumps if it is null. */
  public interface Emitter {
    Val emit(Code code, Label ifNull);
  }

  public static final Expr NULL = nullOf(Sort.NULL);

  public final Sort sort;

  /** Whether its value is always a {@link SearchHits}. */
  public final boolean isFound;

  /**
   * Whether it is a list in random order, in which ties go to the first and not to the lowest id.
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

  /** An expression of one part that is null when any operand is. */
  public static Expr strict(
      Sort sort, List<Expr> operands, BiFunction<Code, List<Val>, Local> operation) {
    return new Expr(
        sort,
        (code, ifNull) -> Val.of(sort, operation.apply(code, emitAll(operands, code, ifNull))));
  }

  /** A bool that is never null: true unless its code jumps. */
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

  /** 1 if this bool is true and otherwise 0, as a long and where it can be without a branch. */
  public Local bit(Code code, Label ifNull) {
    return code.call(Maths.class, "bit", emit(code, ifNull).slot());
  }

  /** Jumps unless this bool is true. Null counts as false. */
  public final void require(Code code, Label otherwise) {
    code.jumpUnless(emit(code, otherwise).slot(), otherwise);
  }
}
