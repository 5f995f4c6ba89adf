package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.storage.Tables;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the plan for a table and a bundle, and makes it at the first write. The plans lie in their
 * bundles. All are forgotten when a table is dropped or a type changes, which is rare.
 */
public final class WritePlans implements Tables.Listener {
  /** Past so many, tables share a place among a bundle's plans. A power of two. */
  private static final int MOST_TABLES = 4096;

  private static final int MOST_BUNDLES = 4096;

  private final Tables tables;
  private final Set<Bundle> planned = new HashSet<>();

  WritePlans(Tables tables) {
    this.tables = tables;
    tables.addListener(this);
  }

  WritePlan of(Table source, Bundle bundle) {
    @Nullable WritePlan[] plans = bundle.plans;
    WritePlan plan = plans.length == 0 ? null : plans[source.number & (plans.length - 1)];
    return plan != null && plan.source == source ? plan : make(source, bundle);
  }

  WritePlan ofSpawn(Bundle bundle) {
    WritePlan plan = bundle.spawnPlan;
    return plan != null ? plan : make(null, bundle);
  }

  /** Systems that run side by side may each need one, though only for a write in place. */
  private synchronized WritePlan make(@Nullable Table source, Bundle bundle) {
    if (planned.size() == MOST_BUNDLES) {
      forgetAll();
    }
    planned.add(bundle);
    bundle.followTypes();
    WritePlan plan = new WritePlan(tables, source, bundle);
    if (source == null) {
      bundle.spawnPlan = plan;
    } else {
      int length = Math.min(MOST_TABLES, Integer.highestOneBit(2 * source.number + 1));
      if (bundle.plans.length < length) {
        bundle.plans = Arrays.copyOf(bundle.plans, length);
      }
      bundle.plans[source.number & (bundle.plans.length - 1)] = plan;
    }
    return plan;
  }

  @Override
  public void dropped(Table table) {
    forgetAll();
  }

  @Override
  public void retyped() {
    forgetAll();
  }

  private void forgetAll() {
    if (!planned.isEmpty()) {
      planned.forEach(Bundle::forgetPlans);
      planned.clear();
    }
  }
}
