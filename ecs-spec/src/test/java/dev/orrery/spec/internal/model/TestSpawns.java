package dev.orrery.spec.internal.model;

import dev.orrery.spec.internal.expression.Context;
import dev.orrery.spec.internal.rules.Spawning;

/** Lets tests compile rules for a world that no spec has made. */
public final class TestSpawns {
  private TestSpawns() {}

  public static Spawning of(Context context) {
    return new Spawns(context, new Prefabs(context, 1), Integer.MAX_VALUE, new MemoryGuard() {});
  }
}
