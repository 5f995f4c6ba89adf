package dev.orrery.spec.internal.model;

import dev.orrery.spec.internal.rules.BulkSpawner;
import dev.orrery.spec.internal.rules.Overlay;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entity spec whose expressions have all been worked out.
 *
 * @param copies null if it has no expressions at any depth, so that all its copies are alike
 * @param bulkSpawner null unless its copies can be spawned by their shapes
 */
record EvaluatedSpec(
    EntitySpec spec, long count, @Nullable List<Copy> copies, @Nullable BulkSpawner bulkSpawner) {
  /** What expressions gave for one copy of a spec, of the prefab under it, and of its members. */
  @SuppressWarnings("ArrayRecordComponent") // Copies are never compared.
  record Copy(
      @Nullable Overlay overlay,
      @Nullable Object[] values,
      @Nullable Copy base,
      List<EvaluatedSpec> children,
      List<EvaluatedSpec> linked) {
    static final Object[] NO_VALUES = {};

    /** The components that its own {@code set} gives. */
    Map<String, @Nullable Object> set() {
      return overlay == null ? Map.of() : overlay.toComponents(values);
    }

    /** The values of its prefabs, innermost first, and then its own. */
    @Nullable Object[] allValues() {
      if (base == null) {
        return values;
      }
      @Nullable Object[] under = base.allValues();
      @Nullable Object[] all = Arrays.copyOf(under, under.length + values.length);
      System.arraycopy(values, 0, all, under.length, values.length);
      return all;
    }

    /** A copy of a spec that has no expressions. */
    static Copy plain(EntitySpec spec) {
      return new Copy(
          null,
          NO_VALUES,
          null,
          spec.children().stream().map(EvaluatedSpec::plain).toList(),
          spec.linked().stream().map(EvaluatedSpec::plain).toList());
    }
  }

  static EvaluatedSpec plain(EntitySpec spec) {
    return new EvaluatedSpec(spec, spec.count(), null, null);
  }

  Copy copy(long index) {
    return copies == null ? Copy.plain(spec) : copies.get((int) index);
  }
}
