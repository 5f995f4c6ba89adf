package dev.orrery.spec.internal.expression.typing;

import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.ExpressionException;
import dev.orrery.spec.internal.expression.syntax.Syntax;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * The variable and body of a call such as {@code filter(o, o.hp > 0)}. No function object exists at
 * run time: the body is emitted inline in the loop.
 */
public final class Lambda {
  /**
   * Every this many syntax nodes in the body cost one more unit of work budget per element, so a
   * long body reaches the limit in about the same time as a short one.
   */
  private static final int PARTS_PER_VISIT = 16;

  private static final int CHARACTERS_PER_PART = 4;

  /** The variable, as its body sees it. */
  final class Variable extends Expr {
    private final int number;

    private Variable(Sort sort, int number) {
      super(sort, (code, ifNull) -> elementIn(code));
      this.number = number;
    }

    /** Records a use, and returns the variable's number within its unit. */
    int mention() {
      mentions++;
      return number;
    }
  }

  public final Expr body;
  public final Variable variable;
  public final boolean draws;

  /** How often the body names the variable. */
  public int mentions;

  /**
   * Whether the body neither draws random numbers nor spends work budget, so that it may be
   * evaluated in any order or skipped.
   */
  public final boolean free;

  private final Conversions conversions;
  private final long extraVisits;
  // The element, and the method whose locals hold it.
  private @Nullable Val current;
  private @Nullable Code holder;

  // The fields that pass the element to a part of the body that was split into its own method, and
  // the holder's
  // bytecode offset when it last filled them.
  private @Nullable String passed;
  private int passedAt;

  public Lambda(Call call, Sort element, BiFunction<Scope, Syntax, Expr> typing) {
    this(call, 0, element, typing);
  }

  /**
   * Creates a lambda whose variable is the argument at index {@code at}, and whose body is the next
   * argument.
   */
  public Lambda(Call call, int at, Sort element, BiFunction<Scope, Syntax, Expr> typing) {
    if (!(call.argument(at) instanceof Syntax.Name name) || name.name().equals("self")) {
      throw new ExpressionException(
          call.argument(at),
          "Expected a name for each element, as the o in " + call.name() + "(o, o.hp).");
    }
    Uses uses = call.unit().uses;
    variable = new Variable(element, uses.lambdas++);
    int drawsBefore = uses.draws;
    int before = uses.orderly;
    long inlined = call.unit().inlined;
    body = typing.apply(call.scope().with(name.name(), variable), call.argument(at + 1));
    conversions = call.conversions();
    extraVisits =
        (parts(call.argument(at + 1)) + (call.unit().inlined - inlined) / CHARACTERS_PER_PART)
            / PARTS_PER_VISIT;
    free = extraVisits == 0 && uses.orderly == before;
    draws = uses.draws != drawsBefore;
  }

  private static long parts(Syntax syntax) {
    Deque<Syntax> open = new ArrayDeque<>(List.of(syntax));
    long parts = 0;
    for (; !open.isEmpty(); parts++) {
      Syntax part = open.pop();
      if (part instanceof Syntax.Select select) {
        open.push(select.operand());
      } else if (part instanceof Syntax.ListOf list) {
        open.addAll(list.elements());
      } else if (part instanceof Syntax.Call call) {
        open.addAll(call.arguments());
        Stream.ofNullable(call.target()).forEach(open::push);
      }
    }
    return parts;
  }

  /**
   * Returns the current element for the given method. If that is a split-off part of the body, the
   * element is passed through fields. This works because the holder has not yet emitted its call to
   * that part.
   */
  private Val elementIn(Code code) {
    Val element = requireNonNull(current);
    if (code == holder) {
      return element;
    }
    Code caller = requireNonNull(holder);
    if (passed == null || passedAt != caller.out.bytes) {
      passed = caller.newName("element");
      caller.keep(passed, element);
      passedAt = caller.out.bytes;
    }
    return code.kept(passed, element.sort());
  }

  /** Binds the variable to this element for the code that follows. */
  public void enter(Code code, Val element) {
    current = element;
    holder = code;
    passed = null;
    if (extraVisits > 0) {
      code.call(conversions.work(code), "visit", code.number(extraVisits));
    }
  }

  public Val apply(Code code, Val element, Label ifNull) {
    enter(code, element);
    return body.emit(code, ifNull);
  }

  public Local bit(Code code, Val element, Label ifNull) {
    enter(code, element);
    return body.bit(code, ifNull);
  }

  public void require(Code code, Val element, Label otherwise) {
    enter(code, element);
    body.require(code, otherwise);
  }
}
