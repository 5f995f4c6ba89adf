package dev.orrery.spec.internal.expression.codegen;

import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A non-null value in generated code, held in one local variable for each part of its sort. For
 * example, a vec2 is two doubles.
 *
 * @param cell the cell number, if the value is a point that is known to be a cell; otherwise null
 */
public record Val(Sort sort, List<Local> parts, @Nullable Local cell) {
  /** Creates a value that has no known cell number. */
  public Val(Sort sort, List<Local> parts) {
    this(sort, parts, null);
  }

  public static Val of(Sort sort, Local... parts) {
    return new Val(sort, List.of(parts));
  }

  /** Returns the first local, which is the whole value of a scalar or the id of an entity. */
  public Local slot() {
    return parts.get(0);
  }

  /** The parts that the world stores: all but an entity's location. */
  public List<Local> stored() {
    return parts.subList(0, sort.stored().size());
  }

  public Local part(int index) {
    return parts.get(index);
  }

  /**
   * Emits a call of a {@link Maths} method for each axis. A scalar operand is used for every axis.
   */
  public static Val byAxis(Code code, String method, Sort sort, List<Val> values) {
    List<Local> axes = new ArrayList<>();
    for (int i = 0; i < sort.kind().parts.size(); i++) {
      int axis = i;
      axes.add(
          code.call(
              Maths.class,
              method,
              values.stream()
                  .map(v -> v.part(v.sort().isVector() ? axis : 0))
                  .toArray(Local[]::new)));
    }
    return new Val(sort, axes);
  }
}
