package dev.orrery.spec.internal.expression.codegen;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Group;
import dev.orrery.ecs.internal.access.Search;
import dev.orrery.spec.internal.expression.runtime.BoxedValues;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.SearchHits;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * A list expression that is compiled as a loop over its elements, without building the list.
 *
 * <p>This is how loop fusion works. Each stage wraps the loop of the stage before it, so {@code
 * near(5).filter(o, o.hungry).sum(o, o.hp)} becomes one loop with a test and an addition in its
 * body. A real list is built only where the pipeline is emitted as an ordinary value.
 */
public class Pipeline extends Expr {
  /**
   * Emits the loop body for one element. It may jump to {@code next} to continue, or to {@code
   * done} to break.
   */
  public interface Body {
    void accept(Val element, Label next, Label done);
  }

  /**
   * Emits the loop around a body. If the list is null, the code jumps to {@code ifNull} before the
   * loop begins.
   */
  public interface Loop {
    void write(Code code, Label ifNull, Body body);
  }

  /**
   * Describes a pipeline that is a whole group of active entities followed only by filters, none of
   * which draws random numbers.
   */
  public record Origin(Group group, UnaryOperator<Loop> filters) {
    public Origin then(UnaryOperator<Loop> filter) {
      return new Origin(group, loop -> filter.apply(filters.apply(loop)));
    }
  }

  /** The group and filters that make up this list; null if the list has any other form. */
  public final @Nullable Origin origin;

  public final Sort element;
  public final Loop loop;

  /** Whether the list is the same in every turn. It is set after the list has been type-checked. */
  public boolean common;

  /** Whether the list is a {@code near} call, followed by nothing but filters. */
  public boolean beginsWithNear;

  /**
   * A faster loop over the same elements, or null if there is none. Its order depends on earlier
   * reads. It draws no random numbers and spends no work budget per element, so a count over it may
   * also stop early.
   */
  public final @Nullable Loop unordered;

  public Pipeline(Conversions conversions, Sort element, Loop loop) {
    this(conversions, element, loop, null, null);
  }

  public Pipeline(
      Conversions conversions,
      Sort element,
      Loop loop,
      @Nullable Loop unordered,
      @Nullable Origin origin) {
    super(element.list(), (code, ifNull) -> collect(code, conversions, element, loop, ifNull));
    this.element = element;
    this.loop = loop;
    this.origin = origin;
    this.unordered = unordered;
  }

  /**
   * Emits a loop that counts the elements. After each element it runs {@code after}, which may
   * break out of the loop.
   */
  public void count(Code code, Label ifNull, Local count, Consumer<Label> after) {
    inAnyOrder()
        .write(
            code,
            ifNull,
            (element, next, done) -> {
              increment(code, count);
              after.accept(done);
            });
  }

  /**
   * Returns the fastest loop, for a caller whose result does not depend on the order of the
   * elements.
   */
  public Loop inAnyOrder() {
    return unordered != null ? unordered : loop;
  }

  private static Val collect(
      Code code, Conversions conversions, Sort element, Loop loop, Label ifNull) {
    Local list = code.call(BoxedValues.class, "newList");
    loop.write(
        code,
        ifNull,
        (value, next, done) ->
            code.call(
                BoxedValues.class,
                "add",
                conversions.work(code),
                list,
                conversions.box(code, value)));
    return Val.of(element.list(), list);
  }

  /**
   * Returns any list expression as a pipeline. The calls on the list are emitted in each loop, and
   * not shared in a helper, so that the JIT compiler sees only one list class at each call site.
   */
  public static Pipeline of(Conversions conversions, Expr list) {
    if (list instanceof Pipeline pipeline) {
      return pipeline;
    }
    if (!list.isFound) {
      return new Pipeline(
          conversions, requireNonNull(list.sort.element()), overList(conversions, list));
    }
    SearchExpr search = list instanceof SearchExpr direct ? direct : null;
    Pipeline pipeline =
        new Pipeline(
            conversions,
            Sort.ENTITY,
            overFound(conversions, list, true),
            overFound(conversions, list, false),
            search != null && search.whole && search.active
                ? new Origin(search.group, loop -> loop)
                : null);
    pipeline.beginsWithNear = search != null && !search.whole;
    return pipeline;
  }

  private static Loop overList(Conversions conversions, Expr list) {
    Sort element = requireNonNull(list.sort.element());
    return (code, ifNull, body) -> {
      Local elements = code.cast(list.emit(code, ifNull).slot(), List.class);
      Local work = conversions.work(code);
      Label done = new Label();
      code.count(
          code.number(0),
          code.call(elements, "size"),
          (index, next) -> {
            code.call(work, "visit", code.number(1L));
            body.accept(
                conversions.unbox(code, element, code.call(elements, "get", index), next),
                next,
                done);
          });
      code.place(done);
    };
  }

  /**
   * Returns a loop over search results, which come in blocks. Each block has a bit mask with one
   * set bit for each hit.
   */
  private static Loop overFound(Conversions conversions, Expr list, boolean inOrder) {
    return (code, ifNull, body) -> {
      Local found = code.cast(list.emit(code, ifNull).slot(), SearchHits.class);
      Local hits = code.cast(code.call(found, "hits"), Search.class);
      Local block = code.variable(int.class);
      Local mask = code.variable(long.class);
      Label nextBlock = new Label();
      Label take = new Label();
      Label next = new Label();
      Label stopped = new Label();
      Label done = new Label();
      LoopCursor cursor = new LoopCursor(code);
      code.place(nextBlock);
      code.jumpIf(code.call(Maths.class, "less", block, code.call(hits, "blocks")), take);
      code.jumpUnless(code.call(found, "extend"), done);
      code.place(take);
      Local source = code.cast(code.call(hits, "source"), long[].class);
      Local steps = code.cast(code.call(hits, "steps"), int[].class);
      Local base = code.call(hits, "base", block);
      code.assign(mask, code.call(hits, "mask", block));
      code.increment(block);
      code.place(next);
      code.jumpIf(code.call(Maths.class, "equal", mask, code.number(0L)), nextBlock);
      Local step = code.element(steps, code.call(Long.class, "numberOfTrailingZeros", mask));
      Local location = code.element(source, code.call(Maths.class, "add", base, step));
      code.assign(mask, code.call(Maths.class, "withoutLowestBit", mask));
      body.accept(cursor.entityAt(conversions.world(), location), next, stopped);
      code.jump(next);
      boolean mayStop = code.hasJumpedTo(stopped);
      cursor.close(() -> code.call(found, "begin", code.number(inOrder), code.number(mayStop)));
      code.place(stopped);
      code.place(done);
      code.call(found, "end", block, mask);
    };
  }

  /** Returns a pipeline of the ints from 0 up to, but excluding, a bound. */
  public static Pipeline range(Conversions conversions, Expr bound) {
    return new Pipeline(
        conversions,
        Sort.INT,
        (code, ifNull, body) -> {
          Local end = bound.emit(code, ifNull).slot();
          Local work = conversions.work(code);
          Local counter = code.variable(long.class);
          Label test = new Label();
          Label next = new Label();
          Label done = new Label();
          code.place(test);
          code.jumpUnless(code.call(Maths.class, "less", counter, end), done);
          code.call(work, "visit", code.number(1L));
          body.accept(Val.of(Sort.INT, counter), next, done);
          code.place(next);
          increment(code, counter);
          code.jump(test);
          code.place(done);
        });
  }

  public static void increment(Code code, Local counter) {
    code.assign(counter, code.call(Maths.class, "add", counter, code.number(1L)));
  }
}
