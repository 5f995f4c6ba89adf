package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/** One expression of a unit. Once the unit is linked, it can be worked out for the current turn. */
public final class Term {
  final Expr expr;
  private final Unit unit;
  private final int entry;

  Term(Unit unit, Expr expr, int entry) {
    this.unit = unit;
    this.expr = expr;
    this.entry = entry;
  }

  /** The type of its value. */
  public Sort sort() {
    return expr.sort;
  }

  /** Whether it is true. */
  public boolean test() {
    Program program = unit.program();
    return program.evaluate(entry) && program.whole != 0;
  }

  /** The id of the entity that it gives, or 0. */
  public long id() {
    Program program = unit.program();
    return program.evaluate(entry) ? program.whole : 0;
  }

  /** Its value in plain form, or null. */
  public @Nullable Object value() {
    return unit.program().evaluate(entry) ? last() : null;
  }

  /** Its value in plain form, once, right after it has been worked out and was not null. */
  public @Nullable Object last() {
    Program program = unit.program();
    return switch (expr.sort.kind()) {
      case BOOL -> program.whole != 0;
      case INT -> program.whole;
      case FLOAT -> program.x;
      case VEC2 -> new Vec2(program.x, program.y);
      case VEC3 -> new Vec3(program.x, program.y, program.z);
      case ENTITY -> new Entity(program.whole);
      case NULL, STRING, LIST, STRUCT, MAP, JSON -> {
        Object value = program.object;
        program.object = null;
        program.work().produce(Values.weigh(program.work(), value));
        yield value;
      }
    };
  }

  /** Writes a call that works it out, and tells whether it is not null. */
  Slot emitCall(Code code) {
    return code.callOwn("entry" + entry);
  }

  /** Writes the code that leaves its value in the program's registers. */
  void emitEntry(Code code, Conversions conversions, Label ifNull) {
    Val value = expr.emit(code, ifNull);
    switch (expr.sort.kind()) {
      case BOOL -> code.call(Code.THIS, "setFlag", value.slot());
      case INT, ENTITY -> code.put("whole", value.slot());
      case FLOAT, VEC2, VEC3 -> {
        for (int i = 0; i < value.parts().size(); i++) {
          code.put(List.of("x", "y", "z").get(i), value.part(i));
        }
      }
      case NULL, STRING, LIST, STRUCT, MAP, JSON ->
          code.put("object", conversions.box(code, value));
    }
  }
}
