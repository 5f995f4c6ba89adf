package dev.orrery.spec.internal.expression.codegen;

import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.objectweb.asm.Label;

/**
 * Keeps generated methods short by moving large subexpressions into methods of their own.
 *
 * <p>The JIT compiler does not compile a method of more than 8,000 bytes, and stops inlining well
 * before that. So the bytecode of each expression is measured as it is emitted. If an expression
 * turns out to be long, it is marked and the whole class is generated again, this time with that
 * expression in a separate method that returns its value through fields.
 */
public final class MethodSplitter {

  /** The approximate size of the bytecode that calls a method and loads its result. */
  private static final int CALL_BYTES = 24;

  private final Set<Expr> apart = Collections.newSetFromMap(new IdentityHashMap<>());

  private final int longBytes;

  public MethodSplitter(int longBytes) {
    this.longBytes = longBytes;
  }

  /** Returns how many expressions have been marked for a method of their own. */
  public int count() {
    return apart.size();
  }

  public Val emit(Expr expr, Expr.Emitter emitter, Code code, Label ifNull) {
    if (apart.contains(expr)) {
      return emitApart(expr.sort, emitter, code, ifNull);
    }
    int start = code.out.bytes;
    Val value = emitter.emit(code, ifNull);
    int bytes = code.out.bytes - start;
    if (bytes > longBytes || (code.out.bytes > 2 * longBytes && bytes > 3 * CALL_BYTES)) {
      apart.add(expr);
      code.out.bytes = start + CALL_BYTES;
    }
    return value;
  }

  private static Val emitApart(Sort sort, Expr.Emitter emitter, Code caller, Label ifNull) {
    String name = caller.newName("part");
    caller.method(
        name,
        code -> code.returnFlag(code.succeeds(none -> code.keep(name, emitter.emit(code, none)))));
    caller.jumpUnless(caller.callOwn(name), ifNull);
    return caller.kept(name, sort);
  }
}
