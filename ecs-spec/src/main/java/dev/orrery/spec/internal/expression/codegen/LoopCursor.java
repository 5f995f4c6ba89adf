package dev.orrery.spec.internal.expression.codegen;

import dev.orrery.ecs.World;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * Hoists loop-invariant reads out of a generated loop over entities, and omits the lookup of an
 * element's id if the loop body never uses it.
 *
 * <p>Bytecode is emitted in one pass, so what the body reads is known only after the body has been
 * emitted. The hoisted code is therefore placed after the loop: execution jumps there first and
 * then back to the start of the loop. A fixed number of locals is reserved in advance for hoisted
 * values. Once those run out, further reads stay inside the loop.
 */
public final class LoopCursor {
  private static final int LOCALS = 24;

  private final Code code;
  private final @Nullable LoopCursor outer;
  private final Label prepare = new Label();
  private final Label prepared = new Label();
  private final Map<String, Constant> constants = new HashMap<>();
  private final List<Runnable> preparations = new ArrayList<>();
  private final int end;
  private int next;
  private Runnable identification = () -> {};

  private record Constant(Val value, Local present) {}

  /** Emits the jump to the hoisted code. Create the cursor just before emitting the loop. */
  LoopCursor(Code code) {
    this.code = code;
    this.outer = code.cursor;
    this.next = code.setAside(LOCALS);
    this.end = next + LOCALS;
    code.jump(prepare);
    code.place(prepared);
    code.cursor = this;
  }

  /**
   * Returns the entity at a location as the loop's element. Its id is looked up only if the body
   * reads it.
   */
  Val entityAt(World world, Local location) {
    Local id = code.variable(long.class);
    Label identify = new Label();
    Label identified = new Label();
    code.jump(identify);
    code.place(identified);
    identification =
        () -> {
          code.place(identify);
          if (code.wasRead(id)) {
            code.assign(id, code.call(code.handle(world.access()), "idAt", location));
          }
          code.jump(identified);
        };
    return Val.of(Sort.ENTITY, id, location);
  }

  /**
   * Emits the hoisted code, starting with {@code beginning}. Call it just after the loop's last
   * jump.
   */
  void close(Runnable beginning) {
    code.cursor = null;
    identification.run();
    code.place(prepare);
    beginning.run();
    preparations.forEach(Runnable::run);
    code.jump(prepared);
    code.cursor = outer;
  }

  /**
   * Emits an expression, hoisting it out of the enclosing loop over entities if there is one. The
   * expression must not draw random numbers or spend work budget, and must be constant throughout a
   * turn.
   */
  public static Val constant(Code code, String name, Expr expr, Label ifNull) {
    LoopCursor cursor = code.cursor;
    Constant constant = cursor == null ? null : cursor.constant(name, expr);
    if (constant == null) {
      return expr.emit(code, ifNull);
    }
    code.jumpUnless(constant.present, ifNull);
    return constant.value;
  }

  private @Nullable Constant constant(String name, Expr expr) {
    List<Class<?>> parts = expr.sort.kind().parts;
    if (!constants.containsKey(name) && next + 2 * parts.size() + 1 <= end) {
      Val value = new Val(expr.sort, parts.stream().map(this::take).toList());
      Local present = take(boolean.class);
      constants.put(name, new Constant(value, present));
      preparations.add(
          () -> {
            code.assign(value, code.variable(expr.sort));
            code.assign(present, code.succeeds(no -> code.assign(value, expr.emit(code, no))));
          });
    }
    return constants.get(name);
  }

  private Local take(Class<?> type) {
    Local slot = new Local(next, type);
    next += type == long.class || type == double.class ? 2 : 1;
    return slot;
  }
}
