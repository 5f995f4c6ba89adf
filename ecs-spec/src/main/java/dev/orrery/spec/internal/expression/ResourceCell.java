package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.World;
import org.jspecify.annotations.Nullable;

/** The value of a resource, kept where compiled code can read it with one load. */
final class ResourceCell {
  private final World world;
  private final String name;
  private @Nullable Object value;

  ResourceCell(World world, String name) {
    this.world = world;
    this.name = name;
  }

  boolean holdsEntities() {
    return Sort.of(requireNonNull(world.getResources().typeOf(name))).holdsEntities();
  }

  void refresh() {
    value = world.access().captureResource(name);
  }

  @Nullable Object value() {
    return value;
  }
}
