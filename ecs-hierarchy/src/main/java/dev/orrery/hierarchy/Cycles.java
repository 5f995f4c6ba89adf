package dev.orrery.hierarchy;

import dev.orrery.ecs.Entity;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * Refuses a parent or link that would close a cycle.
 *
 * <p>A tie closes one exactly if its target is in its holder's family. That can be found by going
 * up from the target or down from the holder, and either may be as long as the world. So both
 * searches run, the one that has done less work moving next, and the first to end decides. Building
 * a chain from either end then costs a few steps for each member.
 *
 * <p>Neither search follows the holder's own ties, so it does not matter that a write which sets
 * both is checked before either is stored.
 */
final class Cycles {
  private final List<Tie> ties;

  Cycles(Tie parent, Tie link) {
    ties = List.of(parent, link);
  }

  void check(Tie tie, Entity holder, Entity target) {
    if (holder.equals(target)) {
      throw tie.refuse(holder, target, "that would be a cycle of one. Choose another entity.");
    }
    if (holderCount(holder) > 0 && isInFamily(target, holder)) {
      throw tie.refuse(
          holder, target, "that would be a cycle, as it is in the family. Detach it first.");
    }
  }

  private boolean isInFamily(Entity member, Entity head) {
    Search up = new Search(member);
    Search down = new Search(head);
    while (!up.seen.contains(head) && !down.seen.contains(member)) {
      if (up.open.isEmpty() || down.open.isEmpty()) {
        return false;
      }
      if (up.seen.size() < down.seen.size() + holderCount(down.open.element())) {
        stepUp(up);
      } else {
        stepDown(down);
      }
    }
    return true;
  }

  private void stepUp(Search search) {
    Entity entity = search.open.remove();
    for (Tie tie : ties) {
      Entity target = tie.targets.getOrNull(entity);
      if (target != null) {
        search.reach(target);
      }
    }
  }

  private void stepDown(Search search) {
    Entity entity = search.open.remove();
    for (Tie tie : ties) {
      tie.index.holders(entity).forEach(search::reach);
    }
  }

  private int holderCount(Entity target) {
    int count = 0;
    for (Tie tie : ties) {
      count += tie.index.count(target);
    }
    return count;
  }

  private static final class Search {
    final Set<Entity> seen = new HashSet<>();
    final Queue<Entity> open = new ArrayDeque<>();

    Search(Entity start) {
      reach(start);
    }

    void reach(Entity entity) {
      if (seen.add(entity)) {
        open.add(entity);
      }
    }
  }
}
