package dev.orrery.spec.internal.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.objectweb.asm.Label;

/** A typed expression, which knows how to write its own code. */
class Expr {
  /** Past this many temporaries, a value is moved down so that long expressions need few locals. */
  private static final int MAX_TEMPORARIES = 24;

  /** Writes code that falls through with the value, or jumps if it is null. */
  interface Emitter {
    Val emit(Code code, Label ifNull);
  }

  static final Expr NULL = nullOf(Sort.NULL);

  final Sort sort;

  /** Whether its value is always a {@link Found}. */
  final boolean isFound;

  /**
   * Whether it is a list in random order, in which ties go to the first and not to the lowest id.
   */
  boolean shuffled;

  private final Emitter emitter;

  Expr(Sort sort, Emitter emitter) {
    this(sort, false, emitter);
  }

  Expr(Sort sort, boolean isFound, Emitter emitter) {
    this.isFound = isFound;
    this.sort = sort;
    this.emitter = emitter;
  }

  static Expr nullOf(Sort sort) {
    return new Expr(
        sort,
        (code, ifNull) -> {
          Val never = code.variable(sort);
          code.jumpIf(code.number(true), ifNull);
          return never;
        });
  }

  /** An expression of one part that is null when any operand is. */
  static Expr strict(Sort sort, List<Expr> operands, BiFunction<Code, List<Val>, Slot> operation) {
    return new Expr(
        sort,
        (code, ifNull) -> Val.of(sort, operation.apply(code, emitAll(operands, code, ifNull))));
  }

  /** A bool that is never null: true unless its code jumps. */
  static Expr condition(BiConsumer<Code, Label> test) {
    return new Expr(
        Sort.BOOL, (code, ifNull) -> Val.of(Sort.BOOL, code.succeeds(no -> test.accept(code, no))));
  }

  static List<Val> emitAll(List<Expr> operands, Code code, Label ifNull) {
    List<Val> values = new ArrayList<>();
    for (Expr operand : operands) {
      values.add(operand.emit(code, ifNull));
    }
    return values;
  }

  final Val emit(Code code, Label ifNull) {
    int mark = code.mark();
    Val value = code.splits().emit(this, emitter, code, ifNull);
    return code.mark() - mark > MAX_TEMPORARIES ? code.keepOnly(mark, value) : value;
  }

  /** 1 if this bool is true and otherwise 0, as a long and where it can be without a branch. */
  Slot bit(Code code, Label ifNull) {
    return code.call(Maths.class, "bit", emit(code, ifNull).slot());
  }

  /** Jumps unless this bool is true. Null counts as false. */
  final void require(Code code, Label otherwise) {
    code.jumpUnless(emit(code, otherwise).slot(), otherwise);
  }
}
