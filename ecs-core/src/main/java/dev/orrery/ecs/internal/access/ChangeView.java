package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.internal.changes.ChangeCollector;
import dev.orrery.ecs.internal.changes.ChangeSet;
import dev.orrery.ecs.internal.changes.SharedChanges;
import dev.orrery.ecs.internal.changes.ShownChanges;
import dev.orrery.ecs.internal.storage.Filter;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One stream's view of the changes that all streams of a world share. It can be read only within
 * {@link WorldAccess#publishChanges}.
 */
public final class ChangeView implements Registration {
  private final SharedChanges shared;
  private final ChangeCollector.Interest interest;
  private final Set<Change.Kind> kinds;
  private final @Nullable List<String> shown;

  /** Begins to follow. It shows changes of these kinds, and these components, or all if null. */
  public ChangeView(
      SharedChanges shared,
      ChangeCollector.Interest interest,
      Set<Change.Kind> kinds,
      @Nullable List<String> shown) {
    this.shared = shared;
    this.interest = interest;
    this.kinds = kinds;
    this.shown = shown == null ? null : Filter.fold(shown);
    shared.add(interest);
  }

  /** How many entities have come, gone, or changed in a watched component. */
  public int size() {
    return shared.partOf(interest).size();
  }

  /** Given the ids in order of the entities that passed a test before, those that pass it now. */
  public long[] retest(long[] passed, LongPredicate test) {
    return shared.partOf(interest).retest(passed, test);
  }

  /** All that it shows. */
  public ChangeSet changes() {
    ShownChanges changes = new ShownChanges(kinds, shown);
    shared.partOf(interest).addTo(changes);
    return changes.build();
  }

  /**
   * The same for a stream that saw only the entities that passed a test, and sees those that do.
   */
  public ChangeSet changes(long[] passed, long[] passing) {
    ShownChanges changes = new ShownChanges(kinds, shown);
    shared.partOf(interest).addTo(changes, passed, passing);
    return changes.build();
  }

  @Override
  public void close() {
    shared.remove(interest);
  }
}
