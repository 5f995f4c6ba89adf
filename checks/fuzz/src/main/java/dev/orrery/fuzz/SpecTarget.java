package dev.orrery.fuzz;

import dev.orrery.spec.internal.model.Simulation;

/** A world spec is refused, or gives a simulation that runs. */
public final class SpecTarget {
  private SpecTarget() {}

  /** Tries one input. */
  public static void fuzzerTestOneInput(byte[] bytes) {
    Edits.check(
        Garden.TREE,
        new Choices(bytes),
        spec -> {
          Simulation simulation = Outcomes.unlessRefused(() -> Garden.build(spec));
          if (simulation != null) {
            Soundness.checkRuns(simulation);
          }
        });
  }
}
