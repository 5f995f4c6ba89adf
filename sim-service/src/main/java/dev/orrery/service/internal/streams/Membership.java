package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.expression.Compiled;
import dev.orrery.spec.internal.expression.Context;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.Simulation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of the entities that have a filter's components also pass its {@code where}. */
final class Membership {
  private static final int BYTES_PER_MEMBER = 64;

  private final Context context;
  private final Compiled<List<Formula>> conditions;
  private final Set<Entity> passing = new HashSet<>();

  /** Refuses a condition that could change without a change to the entity's own components. */
  Membership(Simulation simulation, FilterSpec filter) {
    context = simulation.context();
    conditions = new Compiled<>(context, () -> simulation.filters().conditions(filter));
    for (Formula condition : conditions.get()) {
      if (condition.uses().beyondSelf() != null) {
        throw WorldException.invalid(
            "The where of an events stream may read only the entity's own components, and this uses %s. Use frames, or a rule that sets a tag."
                .formatted(condition.uses().beyondSelf()));
      }
    }
    begin();
    simulation.filters().select(filter).toList().stream()
        .filter(this::passes)
        .forEach(passing::add);
  }

  /** The components that the conditions read. */
  List<String> components() {
    return conditions.get().stream().flatMap(condition -> condition.uses().own().stream()).toList();
  }

  long bytes() {
    return (long) BYTES_PER_MEMBER * passing.size();
  }

  /** Must come before the changes of each flush. */
  void begin() {
    context.occasions().beginRead();
    conditions.get().forEach(condition -> condition.begin(0));
  }

  /**
   * Takes a change in, and tells what it is to one who sees only those that pass; null if nothing.
   */
  Change.@Nullable Kind update(Change change) {
    Entity entity = change.getEntity();
    if (change.getKind() != Change.Kind.REMOVE && passes(entity)) {
      return passing.add(entity) ? Change.Kind.ADD : Change.Kind.CHANGE;
    }
    return passing.remove(entity) ? Change.Kind.REMOVE : null;
  }

  private boolean passes(Entity entity) {
    return conditions.get().stream().allMatch(condition -> condition.test(entity));
  }
}
