package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.ecs.internal.access.MemberSearch;
import dev.orrery.ecs.internal.access.Search;
import java.util.Objects;

/** All entities of a group. A loop pays only for those that it visits. */
final class Members extends Found {
  private static final int LISTED_PER_VISIT = 64;

  private final MemberSearch found;
  private long lastOccasion = -1;

  Members(Context context, Group group) {
    this(context, group.newMemberSearch());
  }

  private Members(Context context, MemberSearch found) {
    super(context, found, 0);
    this.found = found;
  }

  /**
   * The members now. What the first listing of a tick or write takes depends on the past, and so
   * must be free.
   */
  Object now() {
    long listed = found.catchUp();
    if (listed > 0 && lastOccasion == work.occasion()) {
      work.visit(listed / LISTED_PER_VISIT);
    }
    lastOccasion = work.occasion();
    return this;
  }

  @Override
  void search(boolean inOrder, boolean mayCut) {
    found.locate(found.count());
  }

  @Override
  void begin(boolean inOrder, boolean mayStop) {
    found.locate(mayStop ? 0 : found.count());
  }

  @Override
  void complete(boolean inOrder) {
    search(true, false);
  }

  @Override
  boolean extend() {
    return found.locate(found.size() + Search.BLOCK);
  }

  @Override
  void end(int blocksTaken, long unvisited) {
    work.visit(Math.min(size(), (long) Search.BLOCK * blocksTaken) - Long.bitCount(unvisited));
  }

  @Override
  long pick(Draws draws) {
    if (size() == 0) {
      return -1;
    }
    int index = draws.below(size());
    if (index >= found.size()) {
      // So picks that find the world unchanged soon have all locations at hand.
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
