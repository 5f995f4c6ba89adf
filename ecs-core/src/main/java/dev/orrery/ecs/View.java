package dev.orrery.ecs;

import dev.orrery.ecs.internal.running.Loops;
import dev.orrery.ecs.internal.running.Selection;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A query of any number of components, whose callbacks get them as the fields of one record. It can
 * write several of them in one pass. Neither the record nor the values are allocated.
 *
 * <pre>{@code
 * record Body(Position position, Velocity velocity, Mass mass, @Nullable Drag drag) {}
 *
 * world.view(Body.class).writes(Position.class, Velocity.class).update((body, row) -> {
 *   row.set(new Position(…));
 *   row.set(new Velocity(…));
 * });
 * }</pre>
 *
 * @param <V> a record or Kotlin data class of components. One that is nullable is optional
 */
public final class View<V> extends Query<View<V>> {
  private static final Loops.Shapes SHAPES = new Loops.Shapes(1);
  private static final Loops.Shape SET = new Loops.Shape(Loops.Mode.SET, BiConsumer.class, false);

  View(Services services, Selection selection) {
    super(services, selection);
  }

  @Override
  View<V> over(Selection other) {
    return new View<>(services, other);
  }

  /** This view, whose {@link #update} may set these components too. */
  public View<V> writes(Class<?>... components) {
    return over(
        selection.writing(
            Arrays.stream(components).<ComponentHandle<?>>map(services.handles()::of).toList()));
  }

  /** Calls back for every match. */
  public void each(Consumer<V> action) {
    loop(SHAPES.each, action);
  }

  /** Calls back for every match, with the entity first. */
  public void eachWithEntity(BiConsumer<Entity, V> action) {
    loop(SHAPES.eachWithEntity, action);
  }

  /** Calls back for every match, with a row through which it sets what the view {@link #writes}. */
  public void update(BiConsumer<V, Row> update) {
    loop(SET, update);
  }

  /** The first match that passes the test, or null. It stops there. */
  public @Nullable Entity find(Predicate<V> test) {
    return loop(SHAPES.find, test);
  }
}
