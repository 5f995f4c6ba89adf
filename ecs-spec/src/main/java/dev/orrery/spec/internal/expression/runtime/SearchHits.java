package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.ecs.internal.access.Search;
import dev.orrery.ecs.internal.access.WorldAccess;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * Entities that a search finds. The search is made only when something is asked of them, and so
 * does no more than that needs. A loop goes over their locations, block by block, and makes no
 * object. They hold until the world changes, or the same part of the expression is worked out
 * again.
 */
public abstract class SearchHits extends AbstractList<Entity> implements RandomAccess {
  public final WorldAccess world;
  public final WorkBudget work;
  private final Search hits;

  /** A search takes about as long as visiting this many elements, beside those that it finds. */
  private final int cost;

  private boolean searched;

  public SearchHits(World world, WorkBudget work, Search hits, int cost) {
    this.world = world.access();
    this.work = work;
    this.hits = hits;
    this.cost = cost;
  }

  /** Fills the hits. */
  protected abstract void search(boolean inOrder, boolean mayCut);

  /** Stands for other entities from now on. */
  protected final Object reset() {
    searched = false;
    return this;
  }

  /** A loop begins, and pays for all that it may visit. */
  public void begin(boolean inOrder, boolean mayStop) {
    long unpaid = searched ? 0 : cost;
    prepare(inOrder, mayStop);
    work.visit(unpaid + hits.size());
  }

  /** Makes sure that all are found, and pays for those that were not. */
  protected void complete(boolean inOrder) {
    long paid = searched ? hits.size() : -cost;
    prepare(inOrder, false);
    work.visit(hits.size() - paid);
  }

  private void prepare(boolean inOrder, boolean mayCut) {
    if (!searched) {
      search(inOrder, mayCut);
      searched = true;
    } else if (hits.isCut() ? !mayCut : inOrder && !hits.isInOrder()) {
      searchAgain();
    }
  }

  /** A loop that is open over the first block of a crowd goes on with the second. */
  private void searchAgain() {
    search(true, false);
    hits.flatten();
  }

  /** A loop has gone through all blocks so far. False if there are no more. */
  public boolean extend() {
    boolean cut = hits.isCut();
    if (cut) {
      complete(true);
    }
    return cut;
  }

  /** A loop ends, and has not visited these entities of the last block that it took. */
  public void end(int blocksTaken, long unvisited) {}

  public final Search hits() {
    return hits;
  }

  /** The location of one of them, by one draw; -1, and no draw, if there is none. */
  public long pick(Draws draws) {
    complete(true);
    return hits.size() == 0 ? -1 : hits.get(draws.below(hits.size()));
  }

  /** The same entities in a list that never changes. */
  public final List<Entity> toList() {
    complete(true);
    return hits.toList(world);
  }

  @Override
  public Entity get(int index) {
    complete(true);
    return new Entity(world.idAt(hits.get(Objects.checkIndex(index, hits.size()))));
  }

  @Override
  public int size() {
    complete(false);
    return hits.size();
  }
}
