package dev.orrery.spec.expression;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.objectweb.asm.Label;

/**
 * A list that is code: a loop that hands its elements to whatever comes next. Stages wrap each
 * other, so a whole chain becomes one loop, and a real list is built only where one is needed.
 */
final class Pipeline extends Expr {
  /** Writes what is done with each element. It may jump on to the next, or out of the loop. */
  interface Body {
    void accept(Val element, Label next, Label done);
  }

  /** Writes the loop around a body. It jumps before the loop begins if the list is null. */
  interface Loop {
    void write(Code code, Label ifNull, Body body);
  }

  final Sort element;
  final Loop loop;

  Pipeline(Conversions conversions, Sort element, Loop loop) {
    super(element.list(), (code, ifNull) -> collect(code, conversions, element, loop, ifNull));
    this.element = element;
    this.loop = loop;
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
    Sort element = requireNonNull(list.sort.element());
    return new Pipeline(
        conversions,
        element,
        (code, ifNull, body) -> {
          Slot elements = code.cast(list.emit(code, ifNull).slot(), List.class);
          Slot work = conversions.work(code);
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
        });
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
