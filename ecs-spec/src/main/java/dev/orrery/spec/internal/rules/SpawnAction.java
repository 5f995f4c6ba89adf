package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.typing.Scope;
import java.util.function.Consumer;

/** Compiles the entity spec of a {@code spawn} action. */
public interface SpawnAction {
  /** A compiled {@code spawn} action. */
  interface Compiled {
    /**
     * Evaluates the action's expressions in the current turn, and returns the effect that spawns
     * the entity.
     */
    Runnable evaluate();

    /**
     * For a spawn with {@code as}, returns the id that the last evaluation reserved, or 0 if the
     * spawn was skipped.
     */
    long reservedId();
  }

  /**
   * Compiles the spec at this node, whose own expressions see this scope.
   *
   * @param onSkip receives a message for each path that is left unset because its value is null
   */
  Compiled compile(Node spec, Scope scope, Consumer<String> onSkip);
}
