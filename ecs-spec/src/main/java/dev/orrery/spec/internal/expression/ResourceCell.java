package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Resources;
import org.jspecify.annotations.Nullable;

/** The value of a resource, kept where compiled code can read it with one load. */
final class ResourceCell {
  private final Resources resources;
  private final String name;
  private @Nullable Object value;

  ResourceCell(Resources resources, String name) {
    this.resources = resources;
    this.name = name;
  }

  boolean holdsEntities() {
    return Sort.of(requireNonNull(resources.typeOf(name))).holdsEntities();
  }

  void refresh() {
    value = resources.capture(name);
  }

  @Nullable Object value() {
    return value;
  }
}
