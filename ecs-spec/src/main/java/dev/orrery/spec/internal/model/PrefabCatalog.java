package dev.orrery.spec.internal.model;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Catalog;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds and validates a world's prefabs, and caches their compiled {@link SpawnPlan}s. A prefab is
 * a named entity template that is expanded again on every spawn.
 */
public final class PrefabCatalog {
  private static final int MAX_DEPTH = 128;

  private final Context context;
  private final Catalog<EntitySpec> catalog;
  private final Compiled<Map<String, SpawnPlan>> plans;
  private Map<String, Extent> extents = Map.of();

  /**
   * How many entities a spec spawns, capped at {@code Long.MAX_VALUE}, and how deeply it nests once
   * prefabs are expanded.
   */
  private record Extent(double size, int depth) {}

  PrefabCatalog(Context context, int limit) {
    this.context = context;
    this.catalog = new Catalog<>(context.world(), "prefab", limit);
    this.plans = new Compiled<>(context, HashMap::new);
  }

  /** The prefabs by name. */
  public Catalog<EntitySpec> catalog() {
    return catalog;
  }

  /**
   * Adds or replaces one prefab, and returns whether it is new. Existing instances do not change.
   */
  public boolean define(String name, EntitySpec prefab) {
    boolean added = !catalog.all().containsKey(name);
    defineAll(Map.of(name, prefab));
    plan(name);
    return added;
  }

  /**
   * Adds several prefabs, which may refer to each other, and infers the types of their components.
   */
  void defineAll(Map<String, EntitySpec> added) {
    Survey survey = new Survey(added);
    added.values().forEach(this::checkComponents);
    added.forEach(
        (name, prefab) -> prefab.node().at(() -> catalog.put(Node.checkName(name), prefab)));
    Map<String, Extent> old = extents;
    extents = survey.measured;
    context.world().onUndo(() -> extents = old);
    context.invalidate();
  }

  /** Deletes a prefab, and throws if another prefab uses it. */
  public void delete(String name) {
    catalog.checkUnused(
        "the prefab '" + name + "'",
        other -> other.flatten().anyMatch(spec -> name.equals(spec.prefab())));
    catalog.remove(name);
    context.invalidate();
  }

  /**
   * Returns a prefab compiled against the world's current definitions. The result is cached until
   * they change.
   */
  SpawnPlan plan(String name) {
    SpawnPlan plan = plans.get().get(name);
    if (plan == null) {
      plan = new SpawnPlan(context, catalog.get(name, WorldException.Kind.INVALID), this, null);
      plans.get().put(name, plan);
    }
    return plan;
  }

  SpawnPlan planOfBase(EntitySpec spec) {
    base(spec);
    return plan(requireNonNull(spec.prefab()));
  }

  void checkUnbroken() {
    catalog
        .all()
        .keySet()
        .forEach(name -> Compiled.checkUnbroken("the prefab '" + name + "'", () -> plan(name)));
  }

  private void checkComponents(EntitySpec prefab) {
    if (prefab.count() != 1) {
      throw prefab
          .node()
          .get("count")
          .refuse("A prefab has one root. Give the count when you spawn it.");
    }
    Set<String> labels = new HashSet<>();
    for (EntitySpec spec : prefab.flatten().toList()) {
      if (spec.key() != null && !labels.add(spec.key())) {
        throw WorldException.conflict(
                "The key '" + spec.key() + "' is in this prefab twice. Rename one.")
            .within(spec.node().get("key").path());
      }
    }
    prefab.inferComponents(context.world());
  }

  /** The prefab that a spec starts from. */
  EntitySpec base(EntitySpec spec) {
    String name = requireNonNull(spec.prefab());
    return spec.node().get("prefab").at(() -> catalog.get(name, WorldException.Kind.INVALID));
  }

  /**
   * Returns how many entities a spec spawns, not counting the children and linked entities that
   * come with a {@code copy}.
   */
  double size(EntitySpec spec) {
    return measure(
            spec,
            user -> {
              base(user);
              return requireNonNull(extents.get(user.prefab()));
            })
        .size;
  }

  /**
   * Returns how many entities one copy of a spec spawns, leaving out nested specs that have a key,
   * since an upsert may find that those exist.
   */
  double sizeWithoutKeyed(EntitySpec spec) {
    return (spec.prefab() == null ? 1 : size(base(spec)))
        + Stream.concat(spec.children().stream(), spec.linked().stream())
            .filter(member -> member.key() == null)
            .mapToDouble(this::size)
            .sum();
  }

  private static Extent measure(EntitySpec spec, Function<EntitySpec, Extent> ofPrefab) {
    Extent start = spec.prefab() == null ? new Extent(1, 0) : ofPrefab.apply(spec);
    double size = start.size;
    int depth = start.depth;
    for (List<EntitySpec> members : List.of(spec.children(), spec.linked())) {
      for (EntitySpec member : members) {
        Extent inner = measure(member, ofPrefab);
        size += inner.size;
        depth = Math.max(depth, inner.depth);
      }
    }
    return new Extent(Math.min(size * spec.count(), 0x1p63), depth + 1);
  }

  /**
   * A depth-first walk that measures every prefab as it would be after a change. It throws on a
   * cycle, an unknown prefab or too much nesting.
   */
  private final class Survey {
    private final Map<String, EntitySpec> all = new TreeMap<>(catalog.all());
    private final Map<String, Extent> measured = new HashMap<>();
    private final Set<String> open = new LinkedHashSet<>();
    private final Map<String, EntitySpec> added;

    Survey(Map<String, EntitySpec> added) {
      this.added = added;
      all.putAll(added);
      added.keySet().forEach(this::extent);
      all.keySet().forEach(this::extent);
    }

    private Extent extent(String name) {
      Extent known = measured.get(name);
      if (known != null) {
        return known;
      }
      if (!open.add(name)) {
        throw atCulprit(
            WorldException.conflict(
                "Prefabs cannot contain each other in a cycle: %s -> %s. Break it."
                    .formatted(String.join(" -> ", open), name)));
      }
      Extent extent =
          open.size() > MAX_DEPTH
              ? null
              : measure(requireNonNull(all.get(name)), this::extentOfBase);
      if (extent == null || extent.depth > MAX_DEPTH) {
        throw atCulprit(
            WorldException.invalid(
                "Prefabs may nest " + MAX_DEPTH + " levels deep. Flatten them."));
      }
      open.remove(name);
      measured.put(name, extent);
      return extent;
    }

    private Extent extentOfBase(EntitySpec spec) {
      String name = requireNonNull(spec.prefab());
      if (!all.containsKey(name)) {
        throw WorldException.unknown(WorldException.Kind.INVALID, "prefab", name, all.keySet())
            .within(spec.node().get("prefab").path());
      }
      return extent(name);
    }

    private WorldException atCulprit(WorldException refusal) {
      EntitySpec first = added.get(open.iterator().next());
      return first == null ? refusal : refusal.within(first.node().path());
    }
  }
}
