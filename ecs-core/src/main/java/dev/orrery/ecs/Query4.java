package dev.orrery.ecs;

import dev.orrery.ecs.internal.running.Loops;
import dev.orrery.ecs.internal.running.Selection;
import org.jspecify.annotations.Nullable;

/** A query whose callbacks get four components. */
public final class Query4<A, B, C, D> extends Query<Query4<A, B, C, D>> {
  private static final Loops.Shapes SHAPES = new Loops.Shapes(4);

  Query4(Services services, Selection selection) {
    super(services, selection);
  }

  @Override
  Query4<A, B, C, D> over(Selection other) {
    return new Query4<>(services, other);
  }

  /** Calls back for every match. */
  public void each(Callbacks.Consumer4<A, B, C, D> action) {
    loop(SHAPES.each, action);
  }

  /** Calls back for every match, with the entity first. */
  public void eachWithEntity(Callbacks.Consumer5<Entity, A, B, C, D> action) {
    loop(SHAPES.eachWithEntity, action);
  }

  /** Replaces the first component of every match with what the callback returns. */
  public void update(Callbacks.Function4<A, B, C, D, A> update) {
    loop(SHAPES.update, update);
  }

  /** Like {@link #update}, with the entity first. */
  public void updateWithEntity(Callbacks.Function5<Entity, A, B, C, D, A> update) {
    loop(SHAPES.updateWithEntity, update);
  }

  /** The first match that passes the test, or null. It stops there. */
  public @Nullable Entity find(Callbacks.Predicate4<A, B, C, D> test) {
    return loop(SHAPES.find, test);
  }
}
