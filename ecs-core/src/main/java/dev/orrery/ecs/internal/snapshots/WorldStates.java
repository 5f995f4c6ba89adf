package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.internal.running.Observers;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** All parts of one world's state, and what is done with all of them at once. */
public final class WorldStates {
  /** The tests of modules that a restored world must pass. */
  public final List<Runnable> restoreChecks = new ArrayList<>();

  private final ThreadGuard guard;
  private final Observers observers;
  private final List<WorldState> parts;

  /** Takes the parts in the order of {@link SnapshotFormat}, in which they are also restored. */
  public WorldStates(ThreadGuard guard, Observers observers, List<WorldState> parts) {
    this.guard = guard;
    this.observers = observers;
    this.parts = parts;
  }

  public WorldImage save(long seed, boolean strict) {
    guard.checkIdle("take a snapshot");
    if (!observers.haveHeardAll()) {
      throw new IllegalStateException(
          "Cannot take a snapshot: observers have yet to hear of some changes, and in a restored"
              + " world they never would. Call flush() first.");
    }
    List<WorldState.Saved> saved = parts.stream().map(WorldState::save).toList();
    return new WorldImage(SnapshotOutput.FORMAT, seed, strict, saved, Collections.emptySortedMap());
  }

  /**
   * Fills a newly built world. The parts write their tables and indexes directly, which is why no
   * observer or hook hears of it. A world that fails is never handed out.
   */
  public void restore(WorldImage image, boolean sameModules) {
    parts.forEach(part -> part.restore(image, sameModules));
    Restoring.explain(
        () ->
            guard.refusingWrites(
                "a check only reads.", () -> restoreChecks.forEach(Runnable::run)));
  }

  public String checksum() {
    guard.checkAlone("take a checksum");
    Checksum checksum = new Checksum();
    parts.forEach(part -> part.addTo(checksum));
    return checksum.toHex();
  }

  public long arrayBytes() {
    return parts.stream().mapToLong(WorldState::arrayBytes).sum();
  }

  public long objectBytes() {
    return parts.stream().mapToLong(WorldState::objectBytes).sum();
  }
}
