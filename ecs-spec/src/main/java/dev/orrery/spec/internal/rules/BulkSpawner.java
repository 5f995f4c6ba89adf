package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Blueprint;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.ecs.internal.access.FieldWriter;
import dev.orrery.spec.internal.expression.typing.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fast path for spawning many copies of an entity spec that has no key and no members.
 *
 * <p>Most copies differ only in values that can be written directly to arrays, such as numbers. All
 * the other values make up a copy's <i>shape</i>. The first two copies of a shape are spawned in
 * the general way, and the second is saved as a {@link Blueprint}. Later copies are spawned from
 * that blueprint, and then their own values are written in place.
 */
public final class BulkSpawner {
  private static final int MOST_SHAPES = 16;

  /** The wildcard in a shape for a value that is written in place. */
  private static final Object ANY = new Object();

  /**
   * A spec, or a prefab that it builds on: the names under its {@code components}, and its {@code
   * set}.
   */
  public record Layer(Set<String> data, @Nullable Overlay set) {
    private List<Target> targets() {
      return set == null ? List.of() : set.assignments.stream().map(Assignment::target).toList();
    }

    /** Whether it may replace what an inner layer has set, other than by a write in place. */
    private boolean mayReplace(Target inner) {
      return Stream.concat(
              data.stream(),
              targets().stream()
                  .filter(target -> target.writer() == null)
                  .map(target -> target.path().get(0)))
          .anyMatch(inner.path().get(0)::equalsIgnoreCase);
    }
  }

  private static final class Shape {
    final @Nullable Object[] values;
    int spawned;
    @Nullable Blueprint blueprint;

    Shape(@Nullable Object[] values) {
      this.values = values;
    }
  }

  private final World world;

  /**
   * For each value of all layers, the writer that stores it in place, or null if it is part of the
   * shape.
   */
  private final @Nullable FieldWriter[] writers;

  private final List<Shape> shapes = new ArrayList<>();
  private long tablesDropped;

  /** Creates a spawner for a spec with these layers, innermost first. */
  public BulkSpawner(World world, List<Layer> layers) {
    this.world = world;
    List<@Nullable FieldWriter> all = new ArrayList<>();
    for (int i = 0; i < layers.size(); i++) {
      List<Layer> outer = layers.subList(i + 1, layers.size());
      for (Target target : layers.get(i).targets()) {
        all.add(
            outer.stream().anyMatch(layer -> layer.mayReplace(target)) ? null : target.writer());
      }
    }
    this.writers = all.toArray(new FieldWriter[0]);
  }

  /**
   * Spawns a copy.
   *
   * @param values the values of all layers, concatenated
   * @param general spawns the copy by the slow path that works for every spec
   */
  public Entity spawn(@Nullable Object[] values, Supplier<Entity> general) {
    Shape shape = shapeOf(values);
    if (shape.blueprint == null) {
      Entity entity = general.get();
      shape.blueprint = ++shape.spawned == 2 ? blueprintOf(entity) : null;
      return entity;
    }
    Entity entity = shape.blueprint.spawn();
    long location = world.access().locate(entity.id());
    for (int i = 0; i < values.length; i++) {
      if (shape.values[i] == ANY) {
        write(requireNonNull(writers[i]), location, values[i]);
      }
    }
    return entity;
  }

  private Shape shapeOf(@Nullable Object[] values) {
    // Start over if tables were dropped. The general path creates tables as it goes, and their
    // order decides the order
    // in which systems see entities.
    if (tablesDropped != world.access().tablesDropped()) {
      tablesDropped = world.access().tablesDropped();
      shapes.clear();
    }
    for (int i = 0; i < shapes.size(); i++) {
      if (fits(shapes.get(i), values)) {
        return shapes.get(i);
      }
    }
    if (shapes.size() == MOST_SHAPES) {
      shapes.remove(MOST_SHAPES - 1);
    }
    @Nullable Object[] parts = new Object[values.length];
    Arrays.setAll(parts, i -> inShape(i, values[i]));
    shapes.add(new Shape(parts));
    return shapes.get(shapes.size() - 1);
  }

  private boolean fits(Shape shape, @Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      Object part = inShape(i, values[i]);
      if (part != shape.values[i]
          && !((part instanceof String || part instanceof Number)
              && part.equals(shape.values[i]))) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Object inShape(int index, @Nullable Object value) {
    return writers[index] == null || value == null || value == Overlay.MISSING ? value : ANY;
  }

  /**
   * Returns a blueprint that copies the entity, or null if any of its components has validation,
   * defaults or an opaque Java type.
   */
  private @Nullable Blueprint blueprintOf(Entity entity) {
    Blueprint blueprint = world.blueprint();
    for (String name : world.access().componentsOf(entity.id())) {
      Accessor accessor = world.access().accessor(name);
      if (accessor.isChecked() || accessor.hasDefaults() || accessor.getType().isOpaque()) {
        return null;
      }
      blueprint.set(name, world.getOrNull(entity, name));
    }
    return blueprint;
  }

  private static void write(FieldWriter writer, long location, @Nullable Object value) {
    if (value instanceof Double number) {
      writer.set(location, number.doubleValue());
    } else if (value instanceof Vec2 vector) {
      writer.set(location, vector.x(), vector.y());
    } else if (value instanceof Long number) {
      writer.set(location, number.longValue());
    } else if (value instanceof Vec3 vector) {
      writer.set(location, vector.x(), vector.y(), vector.z());
    } else if (value instanceof Entity entity) {
      writer.set(location, entity.id());
    } else {
      writer.set(location, (Boolean) requireNonNull(value));
    }
  }
}
