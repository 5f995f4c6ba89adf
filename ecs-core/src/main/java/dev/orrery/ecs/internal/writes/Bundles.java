package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives out one bundle for each list of components, so that its plans are made once. */
public final class Bundles {
  private static final int MOST_KEPT = 4096;

  private final ModuleHooks hooks;
  private final Schema schema;
  private final Map<List<Bundle.Part>, Bundle> known = new HashMap<>();

  public Bundles(ModuleHooks hooks, Schema schema) {
    this.hooks = hooks;
    this.schema = schema;
  }

  /** The bundle that writes these values, whose definitions are in the schema. */
  Bundle forValues(List<ComponentValue> values) {
    List<Bundle.Part> parts = new ArrayList<>(values.size());
    for (ComponentValue value : values) {
      parts.add(new Bundle.Part(value.definition, value.isRemoval()));
    }
    return of(parts);
  }

  /** Systems that run side by side may each ask for one, though never for the same component. */
  synchronized Bundle of(List<Bundle.Part> parts) {
    Bundle bundle = known.get(parts);
    if (bundle == null) {
      if (known.size() == MOST_KEPT) {
        known.clear();
      }
      bundle = new Bundle(parts, hooks);
      known.put(parts, bundle);
    }
    bundle.followTypes();

    return bundle;
  }

  /** A module has changed the terms of a component, so all who keep a bundle must ask again. */
  public void termsChanged() {
    known.clear();
    schema.revise();
  }
}
