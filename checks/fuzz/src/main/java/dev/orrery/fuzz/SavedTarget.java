package dev.orrery.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Snapshot;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;

/** Forged definitions and samples in a snapshot are refused, or give a simulation that runs. */
public final class SavedTarget {
  private static final String SECTION = "spec";
  private static final Snapshot SAVED = Soundness.save(Garden.build());
  private static final Node TREE =
      ExactJson.read(new String(requireNonNull(SAVED.findSection(SECTION)).getBytes(), UTF_8));

  private SavedTarget() {}

  /** Tries one input. */
  public static void fuzzerTestOneInput(byte[] bytes) {
    Edits.check(
        TREE.value(),
        new Choices(bytes),
        tree -> {
          Snapshot forged = SAVED.withSection(SECTION, 1, ExactJson.write(tree).getBytes(UTF_8));
          Simulation simulation = Outcomes.unlessRefused(() -> Soundness.resume(forged));
          if (simulation != null) {
            Soundness.checkRuns(simulation);
          }
        });
  }
}
