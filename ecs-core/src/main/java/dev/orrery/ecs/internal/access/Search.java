package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.internal.space.Hits;
import dev.orrery.ecs.internal.values.EntityList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;

/** A search that gives locations, and allocates nothing once its buffer has grown. */
public abstract class Search extends Hits {
  Search() {}

  /** Leaves out the locations that fail a test. */
  public final void retain(LongPredicate test) {
    flatten();
    long[] found = room(size());
    int count = 0;
    for (int i = 0; i < size(); i++) {
      if (test.test(found[i])) {
        found[count++] = found[i];
      }
    }
    list(count, isInOrder());
  }

  /** The ids of what was found, in a list of their own. */
  public final List<Entity> toList(WorldAccess world) {
    flatten();
    long[] ids = new long[size()];
    Arrays.setAll(ids, i -> world.idAt(get(i)));
    return new EntityList(ids);
  }
}
