package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.Scalars;
import org.jspecify.annotations.Nullable;

/** The value of a resource, kept where compiled code can read it with one load. */
final class ResourceCell {
  private final World world;
  private final String name;
  private final Type type;
  private @Nullable Object value;

  ResourceCell(World world, String name) {
    this.world = world;
    this.name = name;
    this.type = requireNonNull(world.getResources().typeOf(name));
  }

  boolean holdsEntities() {
    return Sort.of(type).holdsEntities();
  }

  void refresh() {
    value = Scalars.toExpression(type, world.access().captureResource(name));
  }

  @Nullable Object value() {
    return value;
  }
}
