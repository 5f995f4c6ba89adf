package dev.orrery.spec.internal.memory;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Inactive;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of the bytes that a world holds.
 *
 * @param arrays its columns, which a snapshot copies
 * @param objects its strings, lists and definitions, which a snapshot shares
 */
record Footprint(long arrays, long objects) {
  private static final int ENTITY_BYTES = 16;
  private static final int LEAF_BYTES = 8;
  private static final int OBJECT_BYTES = 24;

  /** Of a long list or mapping so many members are weighed, as thousands may share one. */
  private static final int SAMPLES = 64;

  static Footprint of(World world, @Nullable Object definitions) {
    long objects = weigh(definitions, Integer.MAX_VALUE);
    for (Map.Entry<String, Type> component : world.getComponents().getTypes().entrySet()) {
      if (holdsObjects(component.getValue())) {
        for (Entity entity : holders(world, component.getKey()).toList()) {
          objects += weigh(world.getOrNull(entity, component.getKey()), SAMPLES);
        }
      }
    }
    for (Map.Entry<String, Type> resource : world.getResources().getTypes().entrySet()) {
      if (holdsObjects(resource.getValue())) {
        objects += weigh(world.getResources().get(resource.getKey()), Integer.MAX_VALUE);
      }
    }
    return new Footprint(arraysOf(world), objects);
  }

  /** This visits no entity. */
  static long arraysOf(World world) {
    long bytes = (long) ENTITY_BYTES * world.getEntityCount();
    for (Map.Entry<String, Type> component : world.getComponents().getTypes().entrySet()) {
      bytes +=
          LEAF_BYTES * leaves(component.getValue()) * holders(world, component.getKey()).count();
    }
    return bytes;
  }

  private static Group holders(World world, String component) {
    return world.group(component).including(Inactive.class);
  }

  /** What the arrays of an entity with every component would take. */
  static long widestEntity(World world) {
    Collection<Type> types = world.getComponents().getTypes().values();
    return ENTITY_BYTES + LEAF_BYTES * types.stream().mapToLong(Footprint::leaves).sum();
  }

  long total() {
    return arrays + objects;
  }

  private static long leaves(Type type) {
    Collection<Type> fields = type.getFields().values();
    return fields.isEmpty()
        ? type.getKind() == Type.Kind.TAG ? 0 : 1
        : fields.stream().mapToLong(Footprint::leaves).sum();
  }

  private static boolean holdsObjects(Type type) {
    return switch (type.getKind()) {
      case STRING, LIST, JSON -> true;
      default ->
          !type.isOpaque() && type.getFields().values().stream().anyMatch(Footprint::holdsObjects);
    };
  }

  private static long weigh(@Nullable Object value, int samples) {
    if (value instanceof String text) {
      return OBJECT_BYTES + (long) text.length();
    }
    Collection<?> parts =
        value instanceof Map<?, ?> map
            ? map.values()
            : value instanceof List<?> list ? list : List.of();
    int count = Math.min(parts.size(), Math.max(1, samples));
    if (count == 0) {
      return OBJECT_BYTES;
    }
    long sampled =
        parts.stream().limit(count).mapToLong(part -> weigh(part, samples / count)).sum();
    return OBJECT_BYTES + sampled / count * parts.size();
  }
}
