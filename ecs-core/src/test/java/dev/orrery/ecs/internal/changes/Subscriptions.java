package dev.orrery.ecs.internal.changes;

import dev.orrery.ecs.internal.storage.Table;

/** Lets tests see who follows a table. */
public final class Subscriptions {
  private Subscriptions() {}

  public static int countOn(Table table) {
    return table.tracker == null ? 0 : ((TableTracker) table.tracker).subscriptions.length;
  }
}
