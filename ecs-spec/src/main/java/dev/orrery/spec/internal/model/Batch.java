package dev.orrery.spec.internal.model;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An entity spec whose expressions have all been worked out.
 *
 * @param copies null if it has no expressions at any depth, so that all its copies are alike
 */
record Batch(EntitySpec spec, long count, @Nullable List<Copy> copies) {
  /** What expressions gave for one copy of a spec, of the prefab under it, and of its members. */
  record Copy(
      Supplier<Map<String, @Nullable Object>> set,
      @Nullable Copy base,
      List<Batch> children,
      List<Batch> linked) {
    /** A copy of a spec that has no expressions. */
    static Copy plain(EntitySpec spec) {
      return new Copy(
          Map::of,
          null,
          spec.children().stream().map(Batch::plain).toList(),
          spec.linked().stream().map(Batch::plain).toList());
    }
  }

  static Batch plain(EntitySpec spec) {
    return new Batch(spec, spec.count(), null);
  }

  Copy copy(long index) {
    return copies == null ? Copy.plain(spec) : copies.get((int) index);
  }
}
