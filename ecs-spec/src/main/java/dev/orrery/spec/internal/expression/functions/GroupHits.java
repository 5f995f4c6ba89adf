package dev.orrery.spec.internal.expression.functions;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.ecs.internal.access.MemberSearch;
import dev.orrery.ecs.internal.access.Search;
import dev.orrery.spec.internal.expression.runtime.SearchHits;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.Objects;

/**
 * All entities of a group, as a search result. A loop is charged work budget only for the entities
 * that it visits.
 */
public final class GroupHits extends SearchHits {
  private static final int LISTED_PER_VISIT = 64;

  private final MemberSearch found;
  private long lastOccasion = -1;

  GroupHits(Context context, Group group) {
    this(context, group.newMemberSearch());
  }

  private GroupHits(Context context, MemberSearch found) {
    super(context.world(), context.work(), found, 0);
    this.found = found;
  }

  /**
   * Updates the list to the group's current members. The first update in a tick, write or read is
   * not charged, because its cost depends on what happened before.
   */
  public Object now() {
    long listed = found.catchUp();
    if (listed > 0 && lastOccasion == work.occasion()) {
      work.visit(listed / LISTED_PER_VISIT);
    }
    lastOccasion = work.occasion();
    return this;
  }

  @Override
  protected void search(boolean inOrder, boolean mayCut) {
    found.locate(found.count());
  }

  @Override
  public void begin(boolean inOrder, boolean mayStop) {
    found.locate(mayStop ? 0 : found.count());
  }

  @Override
  protected void complete(boolean inOrder) {
    search(true, false);
  }

  @Override
  public boolean extend() {
    return found.locate(found.size() + Search.BLOCK);
  }

  @Override
  public void end(int blocksTaken, long unvisited) {
    work.visit(Math.min(size(), (long) Search.BLOCK * blocksTaken) - Long.bitCount(unvisited));
  }

  @Override
  public long pick(Draws draws) {
    if (size() == 0) {
      return -1;
    }
    int index = draws.below(size());
    if (index >= found.size()) {
      // Locate one more block on each miss, so that repeated picks in an unchanged world soon have
      // all locations
      // cached.
      found.locate(found.size() + Search.BLOCK);
    }
    return index < found.size() ? found.get(index) : world.locate(found.idAt(index));
  }

  @Override
  public Entity get(int index) {
    return new Entity(found.idAt(Objects.checkIndex(index, size())));
  }

  @Override
  public int size() {
    return found.count();
  }
}
