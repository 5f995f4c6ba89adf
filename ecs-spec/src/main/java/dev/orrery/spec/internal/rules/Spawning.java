package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Scope;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Compiles the entity spec of a {@code spawn} action. */
public interface Spawning {
  /**
   * Compiles the spec at this node, whose own expressions see this scope. The result works them out
   * in the current turn, and gives what spawns it later.
   *
   * @param onSkip is told of each path whose value is null, which is left off
   */
  Supplier<Runnable> compile(Node spec, Scope scope, Consumer<String> onSkip);
}
