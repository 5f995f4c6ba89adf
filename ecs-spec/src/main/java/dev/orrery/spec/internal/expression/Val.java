package dev.orrery.spec.internal.expression;

import java.util.List;

/** A value that is not null, in as many local variables as its sort has parts. */
record Val(Sort sort, List<Slot> parts) {
  static Val of(Sort sort, Slot... parts) {
    return new Val(sort, List.of(parts));
  }

  /** The only part, or an entity's id. */
  Slot slot() {
    return parts.get(0);
  }

  Slot part(int index) {
    return parts.get(index);
  }
}
