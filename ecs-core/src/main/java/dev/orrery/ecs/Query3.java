package dev.orrery.ecs;

import dev.orrery.ecs.internal.running.Loops;
import dev.orrery.ecs.internal.running.Selection;
import org.jspecify.annotations.Nullable;

/** A query whose callbacks get three components. */
public final class Query3<A, B, C> extends Query<Query3<A, B, C>> {
  private static final Loops.Shapes SHAPES = new Loops.Shapes(3);

  Query3(Services services, Selection selection) {
    super(services, selection);
  }

  @Override
  Query3<A, B, C> over(Selection other) {
    return new Query3<>(services, other);
  }

  /** Calls back for every match. */
  public void each(Callbacks.Consumer3<A, B, C> action) {
    loop(SHAPES.each, action);
  }

  /** Calls back for every match, with the entity first. */
  public void eachWithEntity(Callbacks.Consumer4<Entity, A, B, C> action) {
    loop(SHAPES.eachWithEntity, action);
  }

  /** Replaces the first component of every match with what the callback returns. */
  public void update(Callbacks.Function3<A, B, C, A> update) {
    loop(SHAPES.update, update);
  }

  /** Like {@link #update}, with the entity first. */
  public void updateWithEntity(Callbacks.Function4<Entity, A, B, C, A> update) {
    loop(SHAPES.updateWithEntity, update);
  }

  /** The first match that passes the test, or null. It stops there. */
  public @Nullable Entity find(Callbacks.Predicate3<A, B, C> test) {
    return loop(SHAPES.find, test);
  }
}
