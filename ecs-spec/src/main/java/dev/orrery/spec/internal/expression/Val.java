package dev.orrery.spec.internal.expression;

import java.util.List;

/** A value that is not null, in as many local variables as its sort has parts. */
public record Val(Sort sort, List<Slot> parts) {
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
