package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.ResourceValues;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one resource without looking it up. It holds until the resource's type changes.
 */
public final class ResourceAccess {
  private final Storage storage;
  private final ResourceValues values;
  private final Definition definition;

  ResourceAccess(Storage storage, ResourceValues values, Definition definition) {
    this.storage = storage;
    this.values = values;
    this.definition = definition;
  }

  /** Its value in plain form, in which references to the dead read as null. */
  public @Nullable Object get() {
    return storage.withoutTheDead(definition.type, values.get(definition));
  }

  /** Whether it is a bool, an int or a float that takes any such value. */
  public boolean isPlain() {
    return !definition.validated
        && Stream.of(ValueType.BOOL, ValueType.INT, ValueType.FLOAT)
            .anyMatch(definition.type::sameLayout);
  }

  /** Sets one that {@link #isPlain}, for code that may write to the world. */
  public void set(Object value) {
    values.putPlain(definition, value);
  }
}
