package dev.orrery.spec.internal.expression.typing;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/** One expression of a unit. Once the unit is linked, it can be worked out for the current turn. */
public final class Term {
  public final Expr expr;
  private final Unit unit;

  /** Its number among the expressions that Java code works out; -1 if it is only part of a step. */
  private int entry;

  Term(Unit unit, Expr expr, int entry) {
    this.unit = unit;
    this.expr = expr;
    this.entry = entry;
  }

  /**
   * From now on it is worked out only where {@link #emit} writes it, and needs no method of its
   * own.
   */
  public Term inline() {
    entry = -1;
    return this;
  }

  boolean isInline() {
    return entry < 0;
  }

  /** Writes code that falls through with the value, or jumps if it is null. */
  public Val emit(Code code, Label ifNull) {
    return expr.emit(code, ifNull);
  }

  /** The same for an entity, whose id is 0 if it is null. */
  public Local emitIdOrZero(Code code) {
    Local id = code.variable(long.class);
    code.succeeds(none -> code.assign(id, emit(code, none).slot()));
    return id;
  }

  /** The same with the value in plain form, which may outlive the turn. */
  public Local emitPlain(Code code, Label ifNull) {
    Local plain = unit.conversions.box(code, expr.emit(code, ifNull));
    if (sort().kind().parts.contains(Object.class)) {
      code.call(BoxedValues.class, "produce", unit.conversions.work(code), plain);
    }
    return plain;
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

  /** Its value in plain form, or null. */
  public @Nullable Object value() {
    return unit.program().evaluate(entry) ? last() : null;
  }

  private @Nullable Object last() {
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
        yield value;
      }
    };
  }

  /** Writes the code that leaves its value in the program's registers. */
  void emitEntry(Code code, Label ifNull) {
    switch (expr.sort.kind()) {
      case BOOL -> code.call(Code.THIS, "setFlag", emit(code, ifNull).slot());
      case INT, ENTITY -> code.put("whole", emit(code, ifNull).slot());
      case FLOAT, VEC2, VEC3 -> {
        List<Local> axes = emit(code, ifNull).parts();
        for (int i = 0; i < axes.size(); i++) {
          code.put(List.of("x", "y", "z").get(i), axes.get(i));
        }
      }
      case NULL, STRING, LIST, STRUCT, MAP, JSON -> code.put("object", emitPlain(code, ifNull));
    }
  }
}
