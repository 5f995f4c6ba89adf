package dev.orrery.spec.internal.model;

import dev.orrery.spec.internal.rules.BulkSpawner;
import dev.orrery.spec.internal.rules.Overlay;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entity spec whose expressions have all been evaluated, so that it is ready to spawn.
 *
 * @param copies the values for each copy; null if the spec has no expressions at any depth, so that
 *     all copies are alike
 * @param bulkSpawner the fast path for spawning similar copies, or null if the spec cannot use it
 */
record EvaluatedSpec(
    EntitySpec spec, long count, @Nullable List<Copy> copies, @Nullable BulkSpawner bulkSpawner) {
  /**
   * The results of the expressions for one copy of a spec, including those of its prefab, its
   * children and its linked entities.
   */
  @SuppressWarnings("ArrayRecordComponent") // Copies are never compared.
  record Copy(
      @Nullable Overlay overlay,
      @Nullable Object[] values,
      @Nullable Copy base,
      List<EvaluatedSpec> children,
      List<EvaluatedSpec> linked) {
    static final Object[] NO_VALUES = {};

    /** Returns the components that the spec's own {@code set} produced. */
    Map<String, @Nullable Object> set() {
      return overlay == null ? Map.of() : overlay.toComponents(values);
    }

    /** Returns the values of the spec's prefabs, innermost first, followed by its own. */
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
