package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.typing.Scope;
import java.util.function.Consumer;

/** Compiles the entity spec of a {@code spawn} action. */
public interface SpawnAction {
  /** One such action. */
  interface Compiled {
    /** Works out its expressions in the current turn, and gives what spawns it later. */
    Runnable evaluate();

    /**
     * For a spawn with {@code as}: the id that the last evaluation has set aside, or 0 if that was
     * skipped.
     */
    long reservedId();
  }

  /**
   * Compiles the spec at this node, whose own expressions see this scope.
   *
   * @param onSkip is told of each path whose value is null, which is left off
   */
  Compiled compile(Node spec, Scope scope, Consumer<String> onSkip);
}
