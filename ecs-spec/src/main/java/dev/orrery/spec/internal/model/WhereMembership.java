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

/** Which of the entities that have a filter's components also pass its {@code where}. */
public final class WhereMembership {
  /** A loop over all entities is the faster once one in this many has changed. */
  private static final int LOOP_SHARE = 8;

  private final Context context;
  private final Group group;
  private final Compiled<Selector> selector;
  private final Map<String, ?> functions;

  /** Their ids in order. */
  private long[] passing;

  /** Refuses a condition that could change without a change to the entity's own components. */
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
   * Takes the changes of a flush in, and tells what they are to one who sees only those that pass.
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
