package dev.orrery.spec.internal.expression.typing;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.List;

/**
 * A nullable variable that is stored in fields of the generated class. Unlike a local variable, it
 * stays accessible when code is split into several methods.
 */
public final class FieldVariable {
  /** The variable, as expressions see it. */
  public final Expr expr;

  private final String name;
  private int mentions;

  /** Creates a variable for values of the same sort as this expression. */
  public FieldVariable(Unit unit, Expr like) {
    name = unit.newName("variable");
    expr = new Use(like);
    expr.shuffled = like.shuffled;
  }

  /** Creates a variable that holds an entity. */
  public static FieldVariable entity(Unit unit) {
    return new FieldVariable(unit, Expr.nullOf(Sort.ENTITY));
  }

  final class Use extends Expr {
    private Use(Expr like) {
      super(
          like.sort,
          like.isFound,
          (code, ifNull) -> {
            code.jumpUnless(code.kept(name + "present", Sort.BOOL).slot(), ifNull);
            return code.kept(name, like.sort);
          });
    }

    void mention() {
      mentions++;
    }
  }

  /** Returns how many references to the variable have been type-checked so far. */
  public int mentions() {
    return mentions;
  }

  /** Emits an assignment to the variable. */
  public void set(Code code, Val value) {
    code.keep(name, value);
    code.keep(name + "present", List.of(code.number(true)));
  }

  /** Emits an assignment of a value that may be null. */
  public void set(Code code, Expr.Emitter value) {
    code.keep(
        name + "present", List.of(code.succeeds(none -> code.keep(name, value.emit(code, none)))));
  }

  /** Emits an assignment of null. */
  public void clear(Code code) {
    code.keep(name + "present", List.of(code.number(false)));
  }
}
