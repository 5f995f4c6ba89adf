package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.ClassShape;
import dev.orrery.ecs.internal.values.DeclaredType;
import dev.orrery.ecs.internal.values.NotData;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import dev.orrery.ecs.internal.writes.ComponentHandles;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The components that a query's callbacks get, and those that they may set through a {@link Row}.
 *
 * @param view the class that holds all that is read; null if each is an argument of its own
 * @param required the names of those that an entity must have
 */
public record Signature(
    List<ComponentHandle<?>> read,
    @Nullable Class<?> view,
    List<String> required,
    List<ComponentHandle<?>> written) {
  /** Each component is an argument. */
  public static Signature of(List<ComponentHandle<?>> read) {
    return new Signature(read, null, read.stream().map(ComponentHandle::name).toList(), List.of());
  }

  /** The components are the fields of a record or data class. One that may be null is optional. */
  public static Signature ofView(Class<?> view, ComponentHandles handles) {
    List<ClassShape.Part> parts = shapeOf(view).parts();
    if (parts.isEmpty() || parts.size() > Long.SIZE) {
      throw WorldException.invalid(
          "Cannot use %s as a view: give it from 1 to %d components."
              .formatted(view.getSimpleName(), Long.SIZE));
    }
    List<ComponentHandle<?>> read = new ArrayList<>();
    List<String> required = new ArrayList<>();
    for (ClassShape.Part part : parts) {
      Class<?> type = part.type().raw();
      if (type.isPrimitive() || type == Entity.class || type.getName().startsWith("java.")) {
        throw WorldException.invalid(
            "Cannot use %s as a view: its field %s is no component. Each field must be one, and the entity comes from eachWithEntity or the Row."
                .formatted(view.getSimpleName(), part.name()));
      }
      ComponentHandle<?> handle = handles.of(type);
      read.add(handle);
      if (part.type().nulls() != DeclaredType.Nulls.ALLOWED) {
        required.add(handle.name());
      }
    }
    return new Signature(read, view, required, List.of());
  }

  private static ClassShape shapeOf(Class<?> view) {
    try {
      return ClassShape.of(view);
    } catch (NotData | ReflectiveOperationException e) {
      throw WorldException.invalid(
          "Cannot use %s as a view: it must be a record, or a Kotlin data class of vals."
              .formatted(view.getSimpleName()));
    }
  }

  /** Makes a view from its components. */
  static MethodHandle makerOf(Class<?> view) {
    try {
      return shapeOf(view).maker();
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot make a " + view, e);
    }
  }

  Signature andWritten(List<ComponentHandle<?>> more) {
    return new Signature(
        read, view, required, Stream.concat(written.stream(), more.stream()).distinct().toList());
  }
}
