package dev.orrery.spec.internal.commands;

import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Tries a write out and takes it back. It is also the exception that undoes the write. */
final class Trial extends RuntimeException {
  private static final long serialVersionUID = 1;

  private Trial() {
    super(null, null, false, false);
  }

  /**
   * Gives what the write has returned, or throws its refusal. Either way, the world is as it was.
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
