package dev.orrery.ecs;

import dev.orrery.ecs.internal.running.Loops;
import dev.orrery.ecs.internal.running.Schedule;
import dev.orrery.ecs.internal.running.Selection;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A query whose callbacks get the entity alone, for working with components by name. */
public final class Group extends Query<Group> {
  private static final Loops.Shape EACH = new Loops.Shape(Loops.Mode.EACH, Consumer.class, true);
  private static final Loops.Shape FIND = new Loops.Shape(Loops.Mode.FIND, Predicate.class, true);

  private final Schedule schedule;

  Group(Services services, Selection selection, Schedule schedule) {
    super(services, selection);
    this.schedule = schedule;
  }

  @Override
  Group over(Selection other) {
    return new Group(services, other, schedule);
  }

  /** Calls back for every member. */
  public void each(Consumer<Entity> action) {
    loop(EACH, action);
  }

  /** The first member that passes the test, or null. It stops there. */
  public @Nullable Entity find(Predicate<Entity> test) {
    return loop(FIND, test);
  }

  /** Adds a system that calls back for every member in every tick. */
  public ScheduledSystem watch(Consumer<Entity> action) {
    return ScheduledSystem.of(
        schedule.add(schedule.freeName("watch"), tick -> each(action)),
        schedule,
        services.handles());
  }
}
