package dev.orrery.ecs;

import dev.orrery.ecs.internal.running.Loops;
import dev.orrery.ecs.internal.running.Selection;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A query whose callbacks get one component. */
public final class Query1<A> extends Query<Query1<A>> {
  private static final Loops.Shapes SHAPES = new Loops.Shapes(1);

  Query1(Services services, Selection selection) {
    super(services, selection);
  }

  @Override
  Query1<A> over(Selection other) {
    return new Query1<>(services, other);
  }

  /** Calls back for every match. */
  public void each(Consumer<A> action) {
    loop(SHAPES.each, action);
  }

  /** Calls back for every match, with the entity first. */
  public void eachWithEntity(BiConsumer<Entity, A> action) {
    loop(SHAPES.eachWithEntity, action);
  }

  /** Replaces the component of every match with what the callback returns. */
  public void update(Function<A, A> update) {
    loop(SHAPES.update, update);
  }

  /** Like {@link #update}, with the entity first. */
  public void updateWithEntity(BiFunction<Entity, A, A> update) {
    loop(SHAPES.updateWithEntity, update);
  }

  /** The first match that passes the test, or null. It stops there. */
  public @Nullable Entity find(Predicate<A> test) {
    return loop(SHAPES.find, test);
  }
}
