package dev.orrery.spec.internal.expression.typing;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.List;

/**
 * The lets of an action or a function. Their values are cached until that action or function is
 * next entered.
 */
public final class LocalLets {
  private final String clock;
  private final Scope scope;

  /** Type-checks the lets in the mapping at this node. */
  public LocalLets(Scope outer, Node named) {
    clock = outer.unit.newName("entries");
    scope = new Lets(outer.unit, clock + "_0").define(named, outer);
  }

  /** Returns the scope that includes the lets. */
  public Scope scope() {
    return scope;
  }

  /** Emits code that invalidates the cached values. */
  public void begin(Code code) {
    code.keep(
        clock,
        List.of(code.call(Maths.class, "add", code.kept(clock, Sort.INT).slot(), code.number(1L))));
  }
}
