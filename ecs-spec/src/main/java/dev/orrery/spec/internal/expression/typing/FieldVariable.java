package dev.orrery.spec.internal.expression.typing;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.List;

/** A variable that lies in fields, where every method of the class finds it. It may be null. */
public final class FieldVariable {
  /** The variable, as expressions see it. */
  public final Expr expr;

  private final String name;
  private int mentions;

  /** One for values like that of this expression. */
  public FieldVariable(Unit unit, Expr like) {
    name = unit.newName("variable");
    expr = new Use(like);
    expr.shuffled = like.shuffled;
  }

  /** One for an entity. */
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

  /** How often expressions have named it so far. */
  public int mentions() {
    return mentions;
  }

  /** Writes the code that gives it a value. */
  public void set(Code code, Val value) {
    code.keep(name, value);
    code.keep(name + "present", List.of(code.number(true)));
  }

  /** The same for a value that may be null. */
  public void set(Code code, Expr.Emitter value) {
    code.keep(
        name + "present", List.of(code.succeeds(none -> code.keep(name, value.emit(code, none)))));
  }

  /** Writes the code that makes it null. */
  public void clear(Code code) {
    code.keep(name + "present", List.of(code.number(false)));
  }
}
