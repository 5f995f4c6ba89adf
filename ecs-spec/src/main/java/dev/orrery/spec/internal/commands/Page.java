package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list of entities.
 *
 * @param next the cursor for the next page, which is the last entity of this one; null if no more
 *     follow
 */
record Page(List<Entity> entities, @Nullable Entity next) {
  /** Returns a page of the first {@code limit} of the remaining entities. */
  static Page of(List<Entity> rest, int limit) {
    boolean more = limit > 0 && rest.size() > limit;
    return new Page(
        rest.subList(0, Math.min(limit, rest.size())), more ? rest.get(limit - 1) : null);
  }

  /**
   * Returns a page of the first {@code limit} ids that are greater than {@code after}. The ids must
   * be sorted.
   */
  static Page of(long[] ids, long after, int limit) {
    int found = Arrays.binarySearch(ids, after);
    int first = found < 0 ? ~found : found + 1;
    int end = (int) Math.min(ids.length, first + (limit + 1L));
    return of(Arrays.stream(ids, first, end).mapToObj(Entity::new).toList(), limit);
  }

  static long[] idsOf(List<Entity> entities) {
    return entities.stream().mapToLong(Entity::id).toArray();
  }
}
