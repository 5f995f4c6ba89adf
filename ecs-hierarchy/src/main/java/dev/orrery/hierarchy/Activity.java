package dev.orrery.hierarchy;

import dev.orrery.ecs.Declaration;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Store;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** Keeps {@link Inactive} true to the switches and ties, as part of the write that changes them. */
final class Activity {
  final Store<Disabled> disabled;
  final Store<Inactive> inactive;
  private final List<Tie> ties;

  Activity(Installation installation, Tie parent, Tie link) {
    Declaration<Disabled> switches = installation.declare(Disabled.class);
    inactive = installation.declare(Inactive.class).readOnly().hidden().getStore();
    disabled = switches.reveals(inactive).getStore();
    ties = List.of(parent, link);
    switches.onWrite((entity, value, old) -> spreadFrom(entity));
    ties.forEach(tie -> tie.onWrite(this::spreadFrom));
  }

  /**
   * All flips of one pass go the same way, so an entity that can be reached along two paths flips
   * once: when switching on, at the visit that finds both of its targets active.
   */
  private void spreadFrom(Entity start) {
    if (!flip(start)) {
      return;
    }
    Queue<Entity> flipped = new ArrayDeque<>(List.of(start));
    while (!flipped.isEmpty()) {
      Entity target = flipped.remove();
      for (Tie tie : ties) {
        for (Entity holder : tie.index.holders(target)) {
          if (flip(holder)) {
            flipped.add(holder);
          }
        }
      }
    }
  }

  boolean shouldBeInactive(Entity entity) {
    boolean off = disabled.contains(entity);
    for (Tie tie : ties) {
      Entity target = tie.targets.getOrNull(entity);
      off |= target != null && inactive.contains(target);
    }
    return off;
  }

  /** Corrects the entity's tag, and says whether it was wrong. */
  private boolean flip(Entity entity) {
    boolean off = shouldBeInactive(entity);
    if (off == inactive.contains(entity)) {
      return false;
    }
    if (off) {
      inactive.set(entity, new Inactive());
    } else {
      inactive.remove(entity);
    }
    return true;
  }
}
