package dev.orrery.spec.internal.model;

import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.rules.SpawnAction;

/** Lets tests compile rules for a world that no spec has made. */
public final class TestSpawns {
  private TestSpawns() {}

  public static SpawnAction of(Context context) {
    return new Spawns(
        context, new PrefabCatalog(context, 1), Integer.MAX_VALUE, new MemoryGuard() {});
  }
}
