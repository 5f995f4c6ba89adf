package dev.orrery.spec.internal.commands;

import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Performs a dry run of a write. An instance is the exception that is thrown to force the rollback.
 */
final class Trial extends RuntimeException {
  private static final long serialVersionUID = 1;

  private Trial() {
    super(null, null, false, false);
  }

  /**
   * Runs a write, rolls it back, and returns its result or propagates its exception. Either way,
   * the world is unchanged.
   */
  static <T> T of(Simulation simulation, Supplier<T> write) {
    List<T> result = new ArrayList<>();
    try {
      return simulation.write(
          () -> {
            result.add(write.get());
            throw new Trial();
          });
    } catch (Trial undone) {
      return result.get(0);
    }
  }
}
