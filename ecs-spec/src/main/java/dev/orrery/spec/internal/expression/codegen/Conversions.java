package dev.orrery.spec.internal.expression.codegen;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.World;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.objectweb.asm.Label;

/**
 * Emits boxing, unboxing and conversions between sorts (static types). Compiled code holds a value
 * in local variables, mostly primitives, while Java code and the world exchange it as a boxed
 * object.
 */
public final class Conversions {
  private final World world;
  private final WorkBudget work;

  public Conversions(World world, WorkBudget work) {
    this.world = world;
    this.work = work;
  }

  public World world() {
    return world;
  }

  public Local work(Code code) {
    return code.handle(work);
  }

  public Local box(Code code, Val value) {
    return switch (value.sort().kind()) {
      case NULL -> code.variable(Object.class);
      case BOOL -> code.call(Boolean.class, "valueOf", value.slot());
      case INT -> code.call(Long.class, "valueOf", value.slot());
      case FLOAT -> code.call(Double.class, "valueOf", value.slot());
      case VEC2, VEC3 ->
          code.call(BoxedValues.class, "vector", value.parts().toArray(Local[]::new));
      case ENTITY -> code.call(BoxedValues.class, "entity", value.slot());
      case LIST -> code.call(BoxedValues.class, "freeze", work(code), value.slot());
      case STRING, STRUCT, MAP, JSON -> value.slot();
    };
  }

  /**
   * Unboxes an object, or jumps if it is null. An entity is not checked for being alive: the world
   * has already left dead entities out of current values, and old values are meant to keep them.
   */
  public Val unbox(Code code, Sort sort, Local object, Label ifNull) {
    code.jumpIfNull(object, ifNull);
    return switch (sort.kind()) {
      case NULL -> Val.of(sort);
      case BOOL -> Val.of(sort, code.call(BoxedValues.class, "truth", object));
      case INT, FLOAT -> Val.of(sort, code.cast(object, sort.kind().parts.get(0)));
      case VEC2, VEC3 -> {
        Local vector = code.cast(object, sort.is(Sort.Kind.VEC2) ? Vec2.class : Vec3.class);
        yield new Val(
            sort,
            Stream.of("x", "y", "z")
                .limit(sort.kind().parts.size())
                .map(axis -> code.call(vector, axis))
                .toList());
      }
      case ENTITY -> entity(code, code.call(code.cast(object, Entity.class), "id"));
      case STRING, LIST, STRUCT, MAP, JSON -> Val.of(sort, object);
    };
  }

  /** Returns an expression that unboxes the object, possibly null, that the given code produces. */
  public Expr unboxing(Sort sort, BiFunction<Code, Label, Local> boxed) {
    return new Expr(sort, (code, ifNull) -> unbox(code, sort, boxed.apply(code, ifNull), ifNull));
  }

  public Val entity(Code code, Local id) {
    return Val.of(Sort.ENTITY, id, code.call(code.handle(world.access()), "locate", id));
  }

  /** Looks up the entity with this id, and jumps unless it is alive. */
  public Val living(Code code, Local id, Label ifNull) {
    Val entity = entity(code, id);
    requireAlive(code, entity, ifNull);
    return entity;
  }

  public static void requireAlive(Code code, Val entity, Label ifNull) {
    code.jumpIf(code.call(Maths.class, "less", entity.part(1), code.number(0L)), ifNull);
  }

  /**
   * Converts a JSON expression to a float, which is null unless the JSON is a number. An expression
   * of any other sort is returned unchanged.
   */
  public Expr jsonAsNumber(Expr expr) {
    return expr.sort.is(Sort.Kind.JSON)
        ? unboxing(
            Sort.FLOAT,
            (code, ifNull) ->
                code.call(BoxedValues.class, "numberOrNull", expr.emit(code, ifNull).slot()))
        : expr;
  }

  /**
   * Converts an expression to a wider sort, such as int to float. The target must be a result of
   * {@link Sort#join} with the expression's sort.
   */
  public Expr widen(Expr expr, Sort to) {
    if (expr.sort.equals(to)) {
      return expr;
    } else if (expr.sort.is(Sort.Kind.NULL)) {
      return Expr.nullOf(to);
    } else if (expr.sort.is(Sort.Kind.INT)) {
      return Expr.strict(
          to,
          List.of(expr),
          (code, values) -> code.call(Maths.class, "widen", values.get(0).slot()));
    }
    Sort innermost = expr.sort;
    while (innermost.element() != null) {
      innermost = innermost.element();
    }
    boolean ofInts = innermost.is(Sort.Kind.INT);
    return Expr.strict(
        to,
        List.of(expr),
        (code, values) ->
            ofInts
                ? code.call(BoxedValues.class, "widen", work(code), values.get(0).slot())
                : values.get(0).slot());
  }
}
