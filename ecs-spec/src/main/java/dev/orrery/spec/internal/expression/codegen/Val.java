package dev.orrery.spec.internal.expression.codegen;

import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value that is not null, in as many local variables as its sort has parts.
 *
 * @param cell for a point that is known to be a cell, the number of that; otherwise null
 */
public record Val(Sort sort, List<Local> parts, @Nullable Local cell) {
  /** A value that is no known cell. */
  public Val(Sort sort, List<Local> parts) {
    this(sort, parts, null);
  }

  public static Val of(Sort sort, Local... parts) {
    return new Val(sort, List.of(parts));
  }

  /** The only part, or an entity's id. */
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

  /** Applies a method of {@link Maths} to each axis. A number goes with every axis of a vector. */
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
