package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some entities of a longer list.
 *
 * @param next the last of them if more follow, and otherwise null
 */
record Page(List<Entity> entities, @Nullable Entity next) {
  /** The first {@code limit} of the rest of the list. */
  static Page of(List<Entity> rest, int limit) {
    boolean more = limit > 0 && rest.size() > limit;
    return new Page(
        rest.subList(0, Math.min(limit, rest.size())), more ? rest.get(limit - 1) : null);
  }

  /** The first {@code limit} of these ids, which are in order, that lie above {@code after}. */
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
