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
 * Spawns the copies of an entity spec that has no key and no members. Most copies differ only in
 * numbers. So once two have had the same <i>shape</i>, which is all but those numbers, the later
 * ones start as a copy of the second and get their own numbers in place.
 */
public final class BulkSpawner {
  private static final int MOST_SHAPES = 16;

  /** Stands in a shape for any value that is written in place. */
  private static final Object ANY = new Object();

  /** A spec, or a prefab under it: the names under its {@code components}, and its {@code set}. */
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

  /** For each value of all layers, the way to write it in place; or null. */
  private final @Nullable FieldWriter[] writers;

  private final List<Shape> shapes = new ArrayList<>();
  private long tablesDropped;

  /** For a spec that has these layers, innermost first. */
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
   * @param values those of all layers, one after another
   * @param general spawns it in the way that works for every spec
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
    // The general way makes tables as it goes, and their order is that in which systems see
    // entities.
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

  /** Null if a module or a class has a say in any of its components. */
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
