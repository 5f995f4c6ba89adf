package dev.orrery.ecs;

import dev.orrery.ecs.internal.running.Loops;
import dev.orrery.ecs.internal.running.Selection;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A query whose callbacks get two components. */
public final class Query2<A, B> extends Query<Query2<A, B>> {
  private static final Loops.Shapes SHAPES = new Loops.Shapes(2);

  Query2(Services services, Selection selection) {
    super(services, selection);
  }

  @Override
  Query2<A, B> over(Selection other) {
    return new Query2<>(services, other);
  }

  /** Calls back for every match. */
  public void each(BiConsumer<A, B> action) {
    loop(SHAPES.each, action);
  }

  /** Calls back for every match, with the entity first. */
  public void eachWithEntity(Callbacks.Consumer3<Entity, A, B> action) {
    loop(SHAPES.eachWithEntity, action);
  }

  /** Replaces the first component of every match with what the callback returns. */
  public void update(BiFunction<A, B, A> update) {
    loop(SHAPES.update, update);
  }

  /** Like {@link #update}, with the entity first. */
  public void updateWithEntity(Callbacks.Function3<Entity, A, B, A> update) {
    loop(SHAPES.updateWithEntity, update);
  }

  /** The first match that passes the test, or null. It stops there. */
  public @Nullable Entity find(BiPredicate<A, B> test) {
    return loop(SHAPES.find, test);
  }
}
