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
 * Keeps out of a loop over entities what need not be in it. Values that cannot change are read
 * before it, and an element's id is looked up only if the body uses it.
 *
 * <p>What the body reads is known only once it is written. So the loop jumps to code that stands
 * after it, and locals are set aside beforehand. Reads that find none left are made in the loop.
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

  /** Comes just before the loop. */
  LoopCursor(Code code) {
    this.code = code;
    this.outer = code.cursor;
    this.next = code.setAside(LOCALS);
    this.end = next + LOCALS;
    code.jump(prepare);
    code.place(prepared);
    code.cursor = this;
  }

  /** The entity at a location, as the element of the loop. */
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

  /** Comes just after the loop's last jump, with code that is to run before the loop. */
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
   * The value of an expression that neither draws nor spends, and is the same all through a turn.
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
