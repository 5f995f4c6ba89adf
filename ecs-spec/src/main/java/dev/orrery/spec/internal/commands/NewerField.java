package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The field that a feed compares to detect stale readings, such as a timestamp or a sequence
 * number.
 */
final class NewerField {
  private static final Set<Type.Kind> ORDERED =
      Set.of(
          Type.Kind.TIMESTAMP,
          Type.Kind.DURATION,
          Type.Kind.INT,
          Type.Kind.FLOAT,
          Type.Kind.DECIMAL);

  final String path;
  private final World world;
  private final List<String> steps;
  private final Type type;

  /** Resolves the path, and throws unless it names a timestamp, a duration or a number. */
  NewerField(World world, String path) {
    Type found = TypeSpec.at(world, path);
    if (found == null || !ORDERED.contains(found.getKind())) {
      throw WorldException.invalid(
          "In the parameter newer: %s is %s. Declare it as a timestamp or a number."
              .formatted(path, found == null ? "no component or field" : "a " + found));
    }
    this.world = world;
    this.path = path;
    this.steps = List.of(path.split("\\.", -1));
    this.type = found;
  }

  /**
   * Whether the reading's value is greater than the entity's, or the entity has none. It throws if
   * the reading has no value.
   */
  @SuppressWarnings("unchecked") // Both values are of one of the ordered types.
  boolean isRaisedBy(Entity entity, Node components) {
    Object given = at(components.value(), 0);
    Object next = given == null ? null : world.access().coerce(path, type, given);
    if (next == null || (next instanceof Double number && !Double.isFinite(number))) {
      throw WorldException.invalid("The reading has no " + path + ", by which newer compares.");
    }
    Object held =
        world.contains(entity, steps.get(0)) ? at(world.get(entity, steps.get(0)), 1) : null;
    return held == null || ((Comparable<Object>) next).compareTo(held) > 0;
  }

  private @Nullable Object at(@Nullable Object value, int step) {
    if (step == steps.size()) {
      return value;
    }
    if (value instanceof Map<?, ?> members) {
      for (Map.Entry<?, ?> member : members.entrySet()) {
        if (steps.get(step).equalsIgnoreCase((String) member.getKey())) {
          return at(member.getValue(), step + 1);
        }
      }
    }
    return null;
  }
}
