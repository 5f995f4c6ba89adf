package dev.orrery.spec.internal.expression.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.ResourceAccess;
import dev.orrery.ecs.internal.access.Scalars;
import org.jspecify.annotations.Nullable;

/**
 * A program's cached copy of one resource, converted to the form that expressions use. It is
 * reloaded when the program is refreshed.
 */
public final class ResourceCell {
  private final ResourceAccess resource;
  private final Type type;
  private @Nullable Object value;

  public ResourceCell(World world, String name) {
    this.resource = world.access().resource(name);
    this.type = requireNonNull(world.getResources().typeOf(name));
  }

  public boolean holdsEntities() {
    return Sort.of(type).holdsEntities();
  }

  void refresh() {
    value = Scalars.toExpression(type, resource.get());
  }

  public @Nullable Object value() {
    return value;
  }

  /**
   * Whether the resource is a bool, int or float without constraints. Only such a resource supports
   * {@code set} and {@code increase}.
   */
  public boolean isPlain() {
    return resource.isPlain();
  }

  /** Sets both the cached value and the world's resource. */
  public void set(Object plain) {
    resource.set(plain);
    value = plain;
  }

  public void increase(long amount) {
    set((Long) requireNonNull(resource.get()) + amount);
  }

  public void increase(double amount) {
    set((Double) requireNonNull(resource.get()) + amount);
  }
}
