package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dotted path to a vector in a component that may come, gain fields and go. */
public final class VectorPath {
  /** Where the vector lies: its axes are the component's leaves from {@code firstLeaf} on. */
  record Target(Definition definition, int firstLeaf, int axes) {
    double read(Column column, int row, int axis) {
      if (axis >= axes) {
        return 0;
      }
      Object array = column.arrays[firstLeaf + axis];
      return array instanceof double[] doubles ? doubles[row] : ((float[]) array)[row];
    }
  }

  public final String text;
  final String foldedComponent;
  final Schema schema;
  private final List<String> steps;

  /** Written last, so that a thread that finds it current may read the target. */
  private volatile long version = -1;

  private @Nullable Target target;

  public VectorPath(Schema schema, String text) {
    this.schema = schema;
    this.text = text;
    this.steps = List.of(text.split("\\.", -1));
    for (int i = 0; i < steps.size(); i++) {
      Names.checkName(i == 0 ? "component" : "field", steps.get(i));
    }
    this.foldedComponent = Names.fold(component());
  }

  String component() {
    return steps.get(0);
  }

  /**
   * The vector as the schema has it now, or null if there is no such component. It is the same
   * object for as long as it lies in the same place.
   */
  @Nullable Target resolve() {
    if (version != schema.version()) {
      Definition definition = schema.find(component());
      Target found = definition == null ? null : locate(definition);
      if (found == null || !found.equals(target)) {
        target = found;
      }
      version = schema.version();
    }
    return target;
  }

  private Target locate(Definition definition) {
    ValueType type = definition.type;
    int firstLeaf = 0;
    for (String step : steps.subList(1, steps.size())) {
      ValueType.Field field = type.field(step);
      if (field == null) {
        throw WorldException.invalid(
            "Cannot search the space of %s: there is no field '%s' in %s.%s"
                .formatted(text, step, type, Names.suggest(step, type.getFields().keySet())));
      }
      firstLeaf += field.offset();
      type = field.type();
    }
    if (type.kind != Type.Kind.VEC2 && type.kind != Type.Kind.VEC3) {
      throw WorldException.invalid(
          "Cannot search the space of %s: its type is %s. Give the space a vec2 or vec3 path."
              .formatted(text, type));
    }
    return new Target(definition, firstLeaf, type.leaves.length);
  }
}
