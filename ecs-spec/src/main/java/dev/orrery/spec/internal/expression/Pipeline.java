package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Group;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * A list that is code: a loop that hands its elements to whatever comes next. Stages wrap each
 * other, so a whole chain becomes one loop, and a real list is built only where one is needed.
 */
class Pipeline extends Expr {
  /** Writes what is done with each element. It may jump on to the next, or out of the loop. */
  interface Body {
    void accept(Val element, Label next, Label done);
  }

  /** Writes the loop around a body. It jumps before the loop begins if the list is null. */
  interface Loop {
    void write(Code code, Label ifNull, Body body);
  }

  /** A group of active entities, and the filters that follow it, none of which draws. */
  record Origin(Group group, UnaryOperator<Loop> filters) {
    Origin then(UnaryOperator<Loop> filter) {
      return new Origin(group, loop -> filter.apply(filters.apply(loop)));
    }
  }

  /** Null unless the list is no more than that. */
  final @Nullable Origin origin;

  final Sort element;
  final Loop loop;

  /** Whether it is the same in every turn. That is known once it has been typed. */
  boolean common;

  /**
   * A faster loop over the same elements, whose order depends on what was read before; or null. It
   * neither draws nor spends, so a count that follows it may also stop early.
   */
  final @Nullable Loop unordered;

  Pipeline(Conversions conversions, Sort element, Loop loop) {
    this(conversions, element, loop, null, null);
  }

  Pipeline(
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

  /** Writes a loop that counts the elements, and after each runs code that may jump out of it. */
  void count(Code code, Label ifNull, Slot count, Consumer<Label> after) {
    inAnyOrder()
        .write(
            code,
            ifNull,
            (element, next, done) -> {
              increment(code, count);
              after.accept(done);
            });
  }

  /** The loop for a result that no order can change. */
  Loop inAnyOrder() {
    return unordered != null ? unordered : loop;
  }

  private static Val collect(
      Code code, Conversions conversions, Sort element, Loop loop, Label ifNull) {
    Slot list = code.call(Values.class, "newList");
    loop.write(
        code,
        ifNull,
        (value, next, done) ->
            code.call(
                Values.class, "add", conversions.work(code), list, conversions.box(code, value)));
    return Val.of(element.list(), list);
  }

  /** Any list as a loop. The calls are written out, so that each loop sees one class of list. */
  static Pipeline of(Conversions conversions, Expr list) {
    if (list instanceof Pipeline pipeline) {
      return pipeline;
    }
    Expr unordered = list instanceof Entities.Search search ? search.unordered : null;
    // A search has paid for what it found.
    return new Pipeline(
        conversions,
        requireNonNull(list.sort.element()),
        over(conversions, list, unordered == null),
        unordered == null ? null : over(conversions, unordered, false),
        list instanceof Entities.Search search && search.whole && search.active
            ? new Origin(search.group, loop -> loop)
            : null);
  }

  private static Loop over(Conversions conversions, Expr list, boolean counted) {
    Sort element = requireNonNull(list.sort.element());
    return (code, ifNull, body) -> {
      Slot given = list.emit(code, ifNull).slot();
      Slot elements = code.cast(given, list.isSearched ? Near.class : List.class);
      Slot work = conversions.work(code);
      Slot size = code.call(elements, "size");
      Label done = new Label();
      if (list.isSearched && counted) {
        code.call(work, "visit", code.call(Integer.class, "toUnsignedLong", size));
      }
      Slot locations =
          list.isSearched ? code.cast(code.call(elements, "locations"), long[].class) : null;
      Cursor cursor = element.is(Sort.Kind.ENTITY) ? new Cursor(code) : null;
      code.count(
          code.number(0),
          size,
          (index, next) -> {
            Val value;
            if (cursor != null && locations != null) {
              value = cursor.entityAt(conversions.world(), code.element(locations, index));
            } else {
              code.call(work, "visit", code.number(1L));
              value = conversions.unbox(code, element, code.call(elements, "get", index), next);
            }
            body.accept(value, next, done);
          });
      if (cursor != null) {
        cursor.close(done);
      }
      code.place(done);
    };
  }

  /** The ints from 0 up to a bound. */
  static Pipeline range(Conversions conversions, Expr bound) {
    return new Pipeline(
        conversions,
        Sort.INT,
        (code, ifNull, body) -> {
          Slot end = bound.emit(code, ifNull).slot();
          Slot work = conversions.work(code);
          Slot counter = code.variable(long.class);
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

  static void increment(Code code, Slot counter) {
    code.assign(counter, code.call(Maths.class, "add", counter, code.number(1L)));
  }
}
