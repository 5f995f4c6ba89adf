package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.ChangeView;
import dev.orrery.spec.internal.expression.Selector;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tracks which entities satisfy a filter's {@code where} as the world changes, for an event stream.
 * After each flush it tests the changed entities again, or all entities if many have changed.
 */
public final class WhereMembership {
  /** Once more than one entity in this many has changed, one loop over all of them is faster. */
  private static final int LOOP_SHARE = 8;

  private final Context context;
  private final Group group;
  private final Compiled<Selector> selector;
  private final Map<String, ?> functions;

  /** The ids of the entities that match, in ascending order. */
  private long[] passing;

  /**
   * Finds the initial matches. It rejects a condition whose result could change without a change to
   * the entity's own components.
   */
  public WhereMembership(Simulation simulation, FilterSpec filter) {
    context = simulation.context();
    group = simulation.filters().select(filter);
    selector = new Compiled<>(context, () -> simulation.filters().selector(filter));
    functions = Map.copyOf(context.functions().catalog().all());
    String beyond = selector.get().uses().beyondSelf();
    if (beyond != null) {
      throw WorldException.invalid(
          "The where of an events stream may read only the entity's own components, and this uses %s. Use frames, or a rule that sets a tag."
              .formatted(beyond));
    }
    passing = begin().matches();
  }

  /** The components that the conditions read. */
  public Set<String> components() {
    return selector.get().uses().own();
  }

  /** Whether a function that the conditions may call has been replaced or deleted. */
  public boolean isOutdated() {
    return !context.functions().catalog().all().entrySet().containsAll(functions.entrySet());
  }

  public long bytes() {
    return (long) Long.BYTES * passing.length;
  }

  /**
   * Updates the matches after a flush, and returns the changes as they appear to a subscriber who
   * sees only matching entities.
   */
  public List<Change> update(ChangeView changes) {
    Selector test = begin();
    long[] passed = passing;
    passing =
        changes.size() > group.count() / LOOP_SHARE
            ? test.matches()
            : changes.retest(passed, test::test);
    return Change.listOf(changes.changes(passed, passing));
  }

  private Selector begin() {
    context.occasions().beginRead();
    selector.get().begin(0);
    return selector.get();
  }
}
