package dev.orrery.spec.internal.expression.functions;

import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Pipeline;
import dev.orrery.spec.internal.expression.codegen.SearchExpr;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.SearchHits;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.FieldVariable;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.Lambda;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * The built-in methods that reduce a list to one value, such as {@code sum} and {@code minBy}. Each
 * is the last stage of a fused loop; see {@link Pipeline}.
 */
final class Reducers {
  /**
   * Limits how often folds are type-checked a second time. Nested folds would otherwise double the
   * work at each level.
   */
  private static final int MAX_RETYPED = 256;

  private Reducers() {}

  static void register(FunctionTable table) {
    table.operator("@in", Reducers::contains);
    table.method(Sort.Kind.LIST, "size()", Reducers::size);
    table.method(Sort.Kind.LIST, "first()", Reducers::first);
    table.method(Sort.Kind.LIST, "pick()", Reducers::pick);
    table.method(Sort.Kind.LIST, "last()", Reducers::last);
    table.method(Sort.Kind.LIST, "pickBy(o, weight)", Reducers::pickBy);
    table.method(Sort.Kind.LIST, "indexOf(value)", Reducers::indexOf);
    table.method(Sort.Kind.LIST, "fold(result, start, o, next)", Reducers::fold);
    table.method(
        Sort.Kind.LIST, "exists(o, condition)", (call, list) -> quantify(call, list, true));
    table.method(Sort.Kind.LIST, "all(o, condition)", (call, list) -> quantify(call, list, false));
    table.method(Sort.Kind.LIST, "sum(o, value)", (call, list) -> total(call, list, false));
    table.method(Sort.Kind.LIST, "avg(o, value)", (call, list) -> total(call, list, true));
    table.method(Sort.Kind.LIST, "min(o, value)", Reducers::extreme);
    table.method(Sort.Kind.LIST, "max(o, value)", Reducers::extreme);
    table.method(Sort.Kind.LIST, "minBy(o, key)", (call, list) -> best(call, list, true));
    table.method(Sort.Kind.LIST, "maxBy(o, key)", (call, list) -> best(call, list, false));
  }

  private static Expr size(Call call, Expr list) {
    if (list instanceof SearchExpr search && search.whole) {
      return Expr.strict(
          Sort.INT,
          List.of(),
          (code, none) -> asLong(code, code.call(code.handle(search.group), "count")));
    } else if (!(list instanceof Pipeline pipeline)) {
      return Expr.strict(
          Sort.INT,
          List.of(list),
          (code, v) -> asLong(code, code.call(code.cast(v.get(0).slot(), List.class), "size")));
    } else {
      return new ListSize(pipeline);
    }
  }

  private static Local asLong(Code code, Local size) {
    return code.call(Integer.class, "toUnsignedLong", size);
  }

  /**
   * Emits the loop body of a search. It may update the result, and falling through marks the result
   * as found.
   */
  private interface Step {
    void take(Val element, Val result, Local found, Label next, Label done);
  }

  /**
   * Emits a loop that runs the step for each element. The result is null unless some step marks it
   * as found.
   */
  private static Val search(
      Code code,
      Label ifNull,
      Pipeline source,
      @Nullable NearestSearch closest,
      Sort sort,
      Step step) {
    Val result = code.variable(sort);
    Local found = code.variable(boolean.class);
    Pipeline.Body body =
        (element, next, done) -> {
          step.take(element, result, found, next, done);
          code.assign(found, code.number(true));
        };
    if (closest == null) {
      source.loop.write(code, ifNull, body);
    } else {
      closest.write(code, ifNull, found, body);
    }
    code.jumpUnless(found, ifNull);
    return result;
  }

  private static Expr first(Call call, Expr list) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    return new Expr(
        source.element,
        (code, ifNull) ->
            search(
                code,
                ifNull,
                source,
                null,
                source.element,
                (element, result, found, next, done) -> {
                  code.assign(result, element);
                  code.assign(found, code.number(true));
                  code.jumpIf(found, done);
                }));
  }

  private static Expr last(Call call, Expr list) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    return new Expr(
        source.element,
        (code, ifNull) ->
            search(
                code,
                ifNull,
                source,
                null,
                source.element,
                (element, result, found, next, done) -> code.assign(result, element)));
  }

  /**
   * Picks by weighted reservoir sampling: each element replaces the current choice with a
   * probability of its weight divided by the total weight so far.
   */
  private static Expr pickBy(Call call, Expr list) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    Lambda weight =
        new Lambda(call, source.element, (scope, syntax) -> scope.fit(syntax, Sort.FLOAT));
    Function<Code, Local> draws = NumberFunctions.draws(call);
    return new Expr(
        source.element,
        (code, ifNull) -> {
          Local total = code.variable(double.class);
          return search(
              code,
              ifNull,
              source,
              null,
              source.element,
              (element, result, found, next, done) -> {
                Local own = weight.apply(code, element, next).slot();
                code.jumpUnless(code.call(Maths.class, "less", code.number(0.0), own), next);
                code.jumpUnless(code.call(Double.class, "isFinite", own), next);
                code.assign(total, code.call(Maths.class, "add", total, own));
                code.jumpUnless(
                    code.call(
                        draws.apply(code), "chance", code.call(Maths.class, "divide", own, total)),
                    next);
                code.assign(result, element);
              });
        });
  }

  private static Expr indexOf(Call call, Expr list) {
    Conversions conversions = call.conversions();
    Expr wanted =
        call.joined(List.of(call.any(0), Expr.nullOf(requireNonNull(list.sort.element())))).get(0);
    Pipeline source = Pipeline.of(conversions, conversions.widen(list, wanted.sort.list()));
    return new Expr(
        Sort.INT,
        (code, ifNull) -> {
          Val value = wanted.emit(code, ifNull);
          Local index = code.number(-1L);
          code.jumpUnless(
              any(
                  code,
                  ifNull,
                  source.loop,
                  (element, next) -> {
                    Pipeline.increment(code, index);
                    code.jumpUnless(Operators.equal(code, conversions, value, element), next);
                  }),
              ifNull);
          return Val.of(Sort.INT, index);
        });
  }

  /** Type-checks a fold. An element for which the next result is null is skipped. */
  private static Expr fold(Call call, Expr list) {
    if (!(call.argument(0) instanceof Syntax.Name name)) {
      throw new ExpressionException(
          call.argument(0),
          "Expected a name for the result so far, as the sum in fold(sum, 0, o, sum + o).");
    }
    return fold(call, name.name(), Pipeline.of(call.conversions(), list), call.any(1), true);
  }

  /**
   * Type-checks the step of a fold. If the step has a wider sort than the start value, as can
   * happen with 0 or [], the start is widened and the step is checked once more.
   */
  private static Expr fold(Call call, String name, Pipeline source, Expr start, boolean mayWiden) {
    FieldVariable result = new FieldVariable(call.unit(), Expr.nullOf(start.sort));
    Lambda step =
        new Lambda(
            new Call(call.scope().with(name, result), call.syntax()),
            2,
            source.element,
            (scope, syntax) -> {
              Expr next = scope.type(syntax);
              return start.sort.equals(start.sort.join(next.sort))
                  ? call.conversions().widen(next, start.sort)
                  : next;
            });
    if (!step.body.sort.equals(start.sort)) {
      Sort wider = start.sort.join(step.body.sort);
      if (wider == null || !mayWiden || ++call.unit().retyped > MAX_RETYPED) {
        throw new ExpressionException(
            call.argument(3),
            "Expected %s, like the start, but this is %s. Start with a value of that type."
                .formatted(start.sort.describe(), step.body.sort.describe()));
      }
      return fold(call, name, source, call.conversions().widen(start, wider), false);
    }
    return new Expr(
        start.sort,
        (code, ifNull) -> {
          result.set(
              code, ListFunctions.lasting(code, call.conversions(), start.emit(code, ifNull)));
          source.loop.write(
              code,
              ifNull,
              (element, next, done) ->
                  result.set(
                      code,
                      ListFunctions.lasting(
                          code, call.conversions(), step.apply(code, element, next))));
          return result.expr.emit(code, ifNull);
        });
  }

  private static Expr pick(Call call, Expr list) {
    Function<Code, Local> draws = NumberFunctions.draws(call);
    if (list.isFound) {
      return new Expr(
          Sort.ENTITY,
          (code, ifNull) -> {
            Local location =
                code.call(
                    code.cast(list.emit(code, ifNull).slot(), SearchHits.class),
                    "pick",
                    draws.apply(code));
            code.jumpIf(code.call(Maths.class, "less", location, code.number(0L)), ifNull);
            return Val.of(
                Sort.ENTITY,
                code.call(code.handle(call.conversions().world().access()), "idAt", location),
                location);
          });
    }
    Expr fromList =
        call.conversions()
            .unboxing(
                requireNonNull(list.sort.element()),
                (code, ifNull) -> {
                  Local elements = code.cast(list.emit(code, ifNull).slot(), List.class);
                  Local size = code.call(elements, "size");
                  // The JVM treats an int as a boolean in which only 0 is false, so this jumps if
                  // the list is empty.
                  code.jumpUnless(size, ifNull);
                  return code.call(elements, "get", code.call(draws.apply(code), "below", size));
                });
    return list instanceof VectorFunctions.Adjacent cells ? cells.pick(draws, fromList) : fromList;
  }

  /**
   * Emits a loop that tells whether any element passes the test. The test jumps to its label to
   * fail.
   */
  private static Local any(
      Code code, Label ifNull, Pipeline.Loop source, BiConsumer<Val, Label> test) {
    Local found = code.variable(boolean.class);
    source.write(
        code,
        ifNull,
        (element, next, done) -> {
          test.accept(element, next);
          code.assign(found, code.number(true));
          code.jump(done);
        });
    return found;
  }

  private static Expr quantify(Call call, Expr list, boolean exists) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    Lambda witness =
        new Lambda(
            call,
            source.element,
            (scope, syntax) ->
                exists ? scope.condition(syntax) : Operators.not(scope.condition(syntax)));
    return new Expr(
        Sort.BOOL,
        (code, ifNull) -> {
          Local found =
              any(
                  code,
                  ifNull,
                  witness.free ? source.inAnyOrder() : source.loop,
                  (element, next) -> witness.require(code, element, next));
          return Val.of(Sort.BOOL, exists ? found : code.call(Maths.class, "not", found));
        });
  }

  private static Expr contains(Call call) {
    Conversions conversions = call.conversions();
    Expr item = call.any(0);
    Expr whole = call.any(1);
    if (whole.sort.is(Sort.Kind.MAP)) {
      return MapFunctions.contains(call, item, whole);
    }
    Expr list = ListFunctions.checkList(call, 1, whole);
    Expr wanted =
        call.joined(List.of(item, Expr.nullOf(requireNonNull(list.sort.element())))).get(0);
    Pipeline source = Pipeline.of(conversions, conversions.widen(list, wanted.sort.list()));
    return Expr.condition(
        (code, no) -> {
          Val value = wanted.emit(code, no);
          code.jumpUnless(
              any(
                  code,
                  no,
                  source.loop,
                  (element, next) ->
                      code.jumpUnless(Operators.equal(code, conversions, value, element), next)),
              no);
        });
  }

  private static Expr total(Call call, Expr list, boolean average) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    Lambda value =
        new Lambda(
            call,
            source.element,
            (scope, syntax) -> {
              Expr term = scope.expect(syntax, "a number or a vector", Operators::isNumeric);
              return average && term.sort.isNumber()
                  ? call.conversions().widen(term, Sort.FLOAT)
                  : term;
            });
    Sort sort = value.body.sort;
    return new Expr(
        sort,
        (code, ifNull) -> {
          Val sum = code.variable(sort);
          Local count = code.variable(long.class);
          source.loop.write(
              code,
              ifNull,
              (element, next, done) -> {
                code.assign(
                    sum,
                    Val.byAxis(code, "add", sort, List.of(sum, value.apply(code, element, next))));
                Pipeline.increment(code, count);
              });
          if (!average) {
            return sum;
          }
          code.jumpIf(code.call(Maths.class, "equal", count, code.number(0L)), ifNull);
          return Val.byAxis(
              code,
              "divide",
              sort,
              List.of(sum, Val.of(Sort.FLOAT, code.call(Maths.class, "widen", count))));
        });
  }

  private static Expr extreme(Call call, Expr list) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    Lambda value =
        new Lambda(
            call,
            source.element,
            (scope, syntax) -> scope.expect(syntax, "a number", Sort::isNumber));
    Sort sort = value.body.sort;
    return new Expr(
        sort,
        (code, ifNull) ->
            search(
                code,
                ifNull,
                source,
                null,
                sort,
                (element, result, found, next, done) -> {
                  Val number = value.apply(code, element, next);
                  Label compare = new Label();
                  code.jumpIf(found, compare);
                  code.assign(result, number);
                  code.place(compare);
                  code.assign(result, Val.byAxis(code, call.name(), sort, List.of(result, number)));
                }));
  }

  /**
   * Compiles {@code minBy} or {@code maxBy}. An element whose key is null or NaN is skipped. A tie
   * between entities goes to the lowest id, unless the list is shuffled.
   */
  private static Expr best(Call call, Expr list, boolean least) {
    Conversions conversions = call.conversions();
    Pipeline source = Pipeline.of(conversions, list);
    Lambda key =
        new Lambda(
            call,
            source.element,
            (scope, syntax) ->
                scope.expect(
                    syntax,
                    "a number or a string",
                    sort -> sort.isNumber() || sort.is(Sort.Kind.STRING)));
    NearestSearch closest = least ? NearestSearch.of(call.unit(), source, key) : null;
    // Check once whether the list is empty. When many entities compete for few targets, most turns
    // would otherwise scan
    // the whole group and find nothing.
    Expr hasAny =
        closest != null && source.common
            ? call.unit()
                .common(
                    Expr.condition(
                        (code, no) ->
                            code.jumpUnless(any(code, no, source.loop, (element, next) -> {}), no)))
            : null;
    return new Expr(
        source.element,
        (code, ifNull) -> {
          if (hasAny != null) {
            hasAny.require(code, ifNull);
          }
          Val bestKey = code.variable(key.body.sort);
          return search(
              code,
              ifNull,
              source,
              closest,
              source.element,
              (element, result, found, next, done) -> {
                Val now = key.apply(code, element, next);
                if (now.sort().is(Sort.Kind.FLOAT)) {
                  code.jumpIf(code.call(Double.class, "isNaN", now.slot()), next);
                }
                Label better = new Label();
                code.jumpUnless(found, better);
                code.jumpIf(
                    Operators.compare(
                        code, conversions, "less", least ? now : bestKey, least ? bestKey : now),
                    better);
                boolean byId = source.element.is(Sort.Kind.ENTITY) && !list.shuffled;
                code.jumpUnless(
                    byId
                        ? Operators.compare(code, conversions, "equal", now, bestKey)
                        : code.number(false),
                    next);
                code.jumpUnless(
                    byId ? code.call(Maths.class, "less", element.slot(), result.slot()) : found,
                    next);
                code.place(better);
                code.assign(bestKey, now);
                code.assign(result, element);
              });
        });
  }
}
