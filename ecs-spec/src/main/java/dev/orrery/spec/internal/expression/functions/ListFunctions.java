package dev.orrery.spec.internal.expression.functions;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Pipeline;
import dev.orrery.spec.internal.expression.codegen.SearchExpr;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Ordering;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import dev.orrery.spec.internal.expression.typing.Call;
import dev.orrery.spec.internal.expression.typing.FunctionTable;
import dev.orrery.spec.internal.expression.typing.Lambda;
import dev.orrery.spec.internal.expression.typing.Scope;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.objectweb.asm.Label;

/** List literals, and the functions that make one list from another. */
final class ListFunctions {
  /**
   * A long list literal is built in parts of this size, so that each part can be split into its own
   * method.
   */
  private static final int ELEMENTS_AT_ONCE = 32;

  private ListFunctions() {}

  static void register(FunctionTable table) {
    table.function("range(n)", call -> Pipeline.range(call.conversions(), call.of(0, Sort.INT)));
    table.operator("_[_]", ListFunctions::index);
    table.method(Sort.Kind.LIST, "filter(o, condition)", ListFunctions::filter);
    table.method(Sort.Kind.LIST, "map(o, value)", ListFunctions::map);
    table.method(Sort.Kind.LIST, "take(n)", (call, list) -> slice(call, list, true));
    table.method(Sort.Kind.LIST, "drop(n)", (call, list) -> slice(call, list, false));
    table.method(Sort.Kind.LIST, "with(component, ...)", (call, list) -> holding(call, list, true));
    table.method(
        Sort.Kind.LIST, "without(component, ...)", (call, list) -> holding(call, list, false));
    table.method(Sort.Kind.LIST, "sortBy(o, key)", ListFunctions::sortBy);
    table.method(Sort.Kind.LIST, "flatMap(o, list)", ListFunctions::flatMap);
    table.method(
        Sort.Kind.LIST,
        "distinct()",
        (call, list) ->
            Expr.strict(
                list.sort,
                List.of(list),
                (code, v) ->
                    code.call(
                        BoxedValues.class,
                        "distinct",
                        call.conversions().work(code),
                        v.get(0).slot())));
    table.method(Sort.Kind.LIST, "shuffle()", ListFunctions::shuffle);
    Reducers.register(table);
  }

  /**
   * Type-checks a list literal. Elements that evaluate to null are left out, as they are by {@code
   * map}.
   */
  static Expr literal(Scope scope, Syntax.ListOf syntax) {
    Conversions conversions = scope.unit.conversions;
    List<Expr> elements =
        Call.joined(scope, syntax, syntax.elements().stream().map(scope::type).toList());
    Sort sort = (elements.isEmpty() ? Sort.NULL : elements.get(0).sort).list();
    if (syntax.elements().stream().allMatch(element -> element instanceof Syntax.Literal)) {
      boolean floats = sort.equals(Sort.FLOAT.list());
      List<Object> values =
          syntax.elements().stream()
              .map(element -> ((Syntax.Literal) element).value())
              .filter(Objects::nonNull)
              .map(value -> floats ? (Object) ((Number) value).doubleValue() : value)
              .toList();
      return Expr.strict(sort, List.of(), (code, none) -> code.constant(values, Object.class));
    }
    Expr list =
        Expr.strict(sort, List.of(), (code, none) -> code.call(BoxedValues.class, "newList"));
    for (int from = 0; from < elements.size(); from += ELEMENTS_AT_ONCE) {
      list =
          adding(
              conversions,
              list,
              elements.subList(from, Math.min(elements.size(), from + ELEMENTS_AT_ONCE)));
    }
    return list;
  }

  private static Expr adding(Conversions conversions, Expr start, List<Expr> elements) {
    return Expr.strict(
        start.sort,
        List.of(start),
        (code, begun) -> {
          Local list = begun.get(0).slot();
          for (Expr element : elements) {
            int mark = code.mark();
            Label skip = new Label();
            code.call(
                BoxedValues.class,
                "add",
                conversions.work(code),
                list,
                conversions.box(code, element.emit(code, skip)));
            code.place(skip);
            code.keepOnly(mark, Val.of(Sort.NULL));
          }
          return list;
        });
  }

  static Expr list(Call call, int argument) {
    return checkList(call, argument, call.any(argument));
  }

  static Expr checkList(Call call, int argument, Expr typed) {
    return Scope.check(call.argument(argument), typed, "a list", sort -> sort.is(Sort.Kind.LIST));
  }

  private static Expr index(Call call) {
    Expr whole = call.any(0);
    if (whole.sort.is(Sort.Kind.MAP)) {
      return MapFunctions.entry(call, whole);
    }
    List<Expr> operands = List.of(checkList(call, 0, whole), call.of(1, Sort.INT));
    return call.conversions()
        .unboxing(
            requireNonNull(operands.get(0).sort.element()),
            (code, ifNull) ->
                code.call(
                    BoxedValues.class,
                    "at",
                    NumberFunctions.slots(Expr.emitAll(operands, code, ifNull))));
  }

  /**
   * One stage of a pipeline. It emits code that transforms an element, or jumps to {@code next} to
   * drop it.
   */
  private interface Stage {
    Val pass(Code code, Val element, Label next);
  }

  private static Pipeline stage(Call call, Pipeline source, Sort element, Stage stage) {
    return new Pipeline(call.conversions(), element, staged(source.loop, stage));
  }

  private static Pipeline.Loop staged(Pipeline.Loop source, Stage stage) {
    return (code, ifNull, body) ->
        source.write(
            code,
            ifNull,
            (value, next, done) -> body.accept(stage.pass(code, value, next), next, done));
  }

  private static Expr filter(Call call, Expr list) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    Lambda test = new Lambda(call, source.element, Scope::condition);
    Stage stage =
        (code, element, next) -> {
          test.require(code, element, next);
          return element;
        };
    Pipeline filtered =
        new Pipeline(
            call.conversions(),
            source.element,
            staged(source.loop, stage),
            test.free && source.unordered != null ? staged(source.unordered, stage) : null,
            source.origin == null || test.draws
                ? null
                : source.origin.then(loop -> staged(loop, stage))) {
          /**
           * Counts by adding each test's result as 0 or 1, which avoids a branch that would often
           * be mispredicted.
           */
          @Override
          public void count(Code code, Label ifNull, Local count, Consumer<Label> after) {
            (test.free ? source.inAnyOrder() : source.loop)
                .write(
                    code,
                    ifNull,
                    (value, next, done) -> {
                      code.assign(
                          count, code.call(Maths.class, "add", count, test.bit(code, value, next)));
                      after.accept(done);
                    });
          }
        };
    filtered.beginsWithNear = source.beginsWithNear;
    return filtered;
  }

  private static Expr map(Call call, Expr list) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    Lambda value = new Lambda(call, source.element, Scope::type);
    Sort sort = value.body.sort;
    return stage(
        call,
        source,
        sort,
        (code, element, next) ->
            lasting(code, call.conversions(), value.apply(code, element, next)));
  }

  /**
   * Returns a value that is safe to keep across iterations. Search results are copied, because the
   * next iteration reuses the search object.
   */
  static Val lasting(Code code, Conversions conversions, Val value) {
    return value.sort().is(Sort.Kind.LIST)
        ? Val.of(value.sort(), conversions.box(code, value))
        : value;
  }

  private static Expr flatMap(Call call, Expr list) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    Lambda lists =
        new Lambda(
            call,
            source.element,
            (scope, syntax) -> scope.expect(syntax, "a list", sort -> sort.is(Sort.Kind.LIST)));
    Pipeline inner = Pipeline.of(call.conversions(), lists.body);
    return new Pipeline(
        call.conversions(),
        inner.element,
        (code, ifNull, body) ->
            source.loop.write(
                code,
                ifNull,
                (element, next, done) -> {
                  lists.enter(code, element);
                  inner.loop.write(
                      code,
                      next,
                      (value, nextInside, doneInside) -> body.accept(value, nextInside, done));
                }));
  }

  private static Expr shuffle(Call call, Expr list) {
    Function<Code, Local> draws = NumberFunctions.draws(call);
    Expr shuffled =
        Expr.strict(
            list.sort,
            List.of(list),
            (code, v) ->
                code.call(
                    BoxedValues.class,
                    "shuffled",
                    call.conversions().work(code),
                    draws.apply(code),
                    v.get(0).slot()));
    shuffled.shuffled = true;
    return shuffled;
  }

  private static Expr holding(Call call, Expr list, boolean with) {
    Scope.check(call.syntax(), list, "a list of entities", Sort.ENTITY.list()::equals);
    List<Accessor> components = call.components();
    // Pushing disabled or inactive down into the search would add hidden entities that the original
    // search left out.
    if (list instanceof SearchExpr search && !(with && EntityFunctions.reveals(call))) {
      String[] names = EntityFunctions.names(call);
      return search.narrow(group -> with ? group.with(names) : group.without(names));
    }
    call.unit().uses.reachBeyond(call.name());
    return stage(
        call,
        Pipeline.of(call.conversions(), list),
        Sort.ENTITY,
        (code, entity, next) -> {
          for (Accessor component : components) {
            Local held = code.call(code.handle(component.presence()), "contains", entity.part(1));
            code.jumpUnless(with ? held : code.call(Maths.class, "not", held), next);
          }
          return entity;
        });
  }

  private static Expr slice(Call call, Expr list, boolean take) {
    Pipeline source = Pipeline.of(call.conversions(), list);
    Expr count = call.of(0, Sort.INT);
    return new Pipeline(
        call.conversions(),
        source.element,
        (code, ifNull, body) -> {
          Local wanted = count.emit(code, ifNull).slot();
          Local seen = code.variable(long.class);
          source.loop.write(
              code,
              ifNull,
              (element, next, done) -> {
                Pipeline.increment(code, seen);
                Local within = code.call(Maths.class, "atMost", seen, wanted);
                code.jumpIf(
                    take ? code.call(Maths.class, "not", within) : within, take ? done : next);
                body.accept(element, next, done);
              });
        });
  }

  private static Expr sortBy(Call call, Expr list) {
    Conversions conversions = call.conversions();
    Pipeline source = Pipeline.of(conversions, list);
    Lambda key =
        new Lambda(
            call,
            source.element,
            (scope, syntax) -> scope.expect(syntax, Ordering.ORDERED, Ordering::orders));
    return new Expr(
        list.sort,
        (code, ifNull) -> {
          Local keyed = code.call(BoxedValues.class, "newList");
          source.loop.write(
              code,
              ifNull,
              (element, next, done) -> {
                Local boxed = code.variable(Object.class);
                Label none = new Label();
                code.assign(boxed, conversions.box(code, key.apply(code, element, none)));
                code.place(none);
                code.call(
                    BoxedValues.class,
                    "addKeyed",
                    conversions.work(code),
                    keyed,
                    conversions.box(code, element),
                    boxed);
              });
          return Val.of(
              list.sort,
              code.call(
                  BoxedValues.class,
                  "sorted",
                  conversions.work(code),
                  keyed,
                  code.number(!list.shuffled)));
        });
  }
}
