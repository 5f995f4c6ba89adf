package dev.orrery.service.internal.commands;

import dev.orrery.ecs.Entity;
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
}
