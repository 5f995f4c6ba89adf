package dev.orrery.spec.internal.expression.typing;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.ProgramClass;
import dev.orrery.spec.internal.expression.runtime.Maths;
import org.objectweb.asm.Label;

/**
 * A named expression that is evaluated lazily and then cached. It compiles to a method that saves
 * its value in fields along with a counter, such as the turn number, and recomputes the value only
 * if that counter has changed.
 */
final class Let {
  private final String method;
  private final Expr value;

  /**
   * Whether it draws random numbers or spends work budget, so that the order of evaluation matters.
   */
  final boolean orderly;

  final boolean draws;

  /**
   * The name of the program's counter field. The cached value is valid until that counter changes.
   */
  private final String clock;

  Let(String method, String clock, Expr value, boolean orderly, boolean draws) {
    this.orderly = orderly;
    this.draws = draws;
    this.clock = clock;
    this.method = method;
    this.value = value;
  }

  Expr use() {
    Expr use =
        new Expr(
            value.sort,
            value.isFound,
            (code, ifNull) -> {
              code.jumpUnless(code.callOwn(method), ifNull);
              return code.kept(method, value.sort);
            });
    use.shuffled = value.shuffled;
    return use;
  }

  /** Emits the methods that leave the value in fields and return whether it is non-null. */
  void write(ProgramClass assembly) {
    assembly.field(method + "_turn", long.class);
    assembly.field(method + "_present", boolean.class);
    Code check = new Code(assembly, method, "()Z", 1);
    Label known = new Label();
    Local turn = check.get(clock, long.class);
    check.jumpIf(
        check.call(Maths.class, "equal", turn, check.get(method + "_turn", long.class)), known);
    check.put(method + "_present", check.callOwn(method + "_work"));
    check.put(method + "_turn", turn);
    check.place(known);
    check.returnFlag(check.get(method + "_present", boolean.class));
    check.end();

    Code code = new Code(assembly, method + "_work", "()Z", 1);
    if (orderly) {
      code.keepFromInlining();
    }
    code.returnFlag(code.succeeds(ifNull -> code.keep(method, value.emit(code, ifNull))));
    code.end();
  }
}
