package dev.orrery.spec.expression;

import static java.util.Objects.requireNonNull;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * The two arguments of a call such as {@code filter(o, o.hp > 0)}: a variable, and what uses it.
 */
final class Lambda {
  final Expr body;
  private @Nullable Val current;

  Lambda(Call call, Sort element, BiFunction<Scope, Syntax, Expr> typing) {
    if (!(call.argument(0) instanceof Syntax.Name name) || name.name().equals("self")) {
      throw new Mistake(
          call.argument(0),
          "Expected a name for each element, as the o in " + call.name() + "(o, o.hp).");
    }
    Expr variable = new Expr(element, (code, ifNull) -> requireNonNull(current));
    body = typing.apply(call.scope().with(name.name(), variable), call.argument(1));
  }

  Val apply(Code code, Val element, Label ifNull) {
    current = element;
    return body.emit(code, ifNull);
  }

  void require(Code code, Val element, Label otherwise) {
    current = element;
    body.require(code, otherwise);
  }
}
