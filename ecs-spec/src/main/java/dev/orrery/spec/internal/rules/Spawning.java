package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Scope;
import java.util.function.Consumer;

/** Compiles the entity spec of a {@code spawn} action. */
public interface Spawning {
  /** Works out the spec's expressions in the current turn, and returns what spawns it later. */
  interface Prepared {
    /** Each path whose value is null is told to {@code onSkip}, and left off. */
    Runnable evaluate(Consumer<String> onSkip);
  }

  /** The spec at this node, whose own expressions see this scope. */
  Prepared compile(Node spec, Scope scope);
}
