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

/**
 * A top-level expression of a {@link Unit}. Once the unit is linked, Java code can evaluate it for
 * the current turn with {@link #value} or {@link #test}. Alternatively, its code can be emitted as
 * part of a {@link Step}.
 */
public final class Term {
  public final Expr expr;
  private final Unit unit;

  /** The index to pass to {@code Program.evaluate}; -1 if the term is only emitted inline. */
  private int entry;

  Term(Unit unit, Expr expr, int entry) {
    this.unit = unit;
    this.expr = expr;
    this.entry = entry;
  }

  /**
   * Marks the term as used only through {@link #emit}, so that it gets no method of its own and
   * Java code cannot evaluate it.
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

  /** Emits an entity expression, and returns its id, or 0 if it is null. */
  public Local emitIdOrZero(Code code) {
    Local id = code.variable(long.class);
    code.succeeds(none -> code.assign(id, emit(code, none).slot()));
    return id;
  }

  /** Like {@link #emit}, but boxes the value so that it may outlive the turn. */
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

  /** Evaluates the term for the current turn, and returns whether it is true. */
  public boolean test() {
    Program program = unit.program();
    return program.evaluate(entry) && program.whole != 0;
  }

  /** Evaluates the term for the current turn, and returns its boxed value or null. */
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

  /** Emits code that leaves the value in the program's result fields. */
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
