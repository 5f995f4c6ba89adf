package dev.orrery.spec.internal.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value that is not null, in as many local variables as its sort has parts.
 *
 * @param cell for a point that is known to be a cell, the number of that; otherwise null
 */
public record Val(Sort sort, List<Slot> parts, @Nullable Slot cell) {
  /** A value that is no known cell. */
  public Val(Sort sort, List<Slot> parts) {
    this(sort, parts, null);
  }

  static Val of(Sort sort, Slot... parts) {
    return new Val(sort, List.of(parts));
  }

  /** The only part, or an entity's id. */
  public Slot slot() {
    return parts.get(0);
  }

  /** The parts that the world stores: all but an entity's location. */
  public List<Slot> stored() {
    return parts.subList(0, sort.stored().size());
  }

  Slot part(int index) {
    return parts.get(index);
  }
}
