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
 * A lazy list of the entities that a search finds.
 *
 * <p>The search runs only when a result is first needed, and does only as much as that use
 * requires: it may skip sorting, or stop early (be <i>cut</i>) if the loop over it may break. A
 * compiled loop calls {@link #begin}, {@link #extend} and {@link #end}, and reads locations block
 * by block without allocating.
 *
 * <p>The object is reused, so its contents are valid only until the world changes or the same
 * subexpression is evaluated again.
 */
public abstract class SearchHits extends AbstractList<Entity> implements RandomAccess {
  public final WorldAccess world;
  public final WorkBudget work;
  private final Search hits;

  /** The fixed cost of one search in list elements, charged in addition to the entities found. */
  private final int cost;

  private boolean searched;

  public SearchHits(World world, WorkBudget work, Search hits, int cost) {
    this.world = world.access();
    this.work = work;
    this.hits = hits;
    this.cost = cost;
  }

  /**
   * Runs the search. The hits must be in order if {@code inOrder} is set, and may be incomplete if
   * {@code mayCut} is.
   */
  protected abstract void search(boolean inOrder, boolean mayCut);

  /** Discards the current results, so that the next use searches again. */
  protected final Object reset() {
    searched = false;
    return this;
  }

  /** Starts a loop, and charges the budget for every entity that it may visit. */
  public void begin(boolean inOrder, boolean mayStop) {
    long unpaid = searched ? 0 : cost;
    prepare(inOrder, mayStop);
    work.visit(unpaid + hits.size());
  }

  /** Makes sure that all entities have been found, and charges the budget for those newly found. */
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

  /**
   * Repeats the search in full and in order. A loop that is still on the first block of a cut
   * search continues with the second block.
   */
  private void searchAgain() {
    search(true, false);
    hits.flatten();
  }

  /**
   * Finds more entities once a loop has used up the blocks so far. Returns false if there are no
   * more.
   */
  public boolean extend() {
    boolean cut = hits.isCut();
    if (cut) {
      complete(true);
    }
    return cut;
  }

  /**
   * Ends a loop. The mask {@code unvisited} marks the entities of its last block that it did not
   * reach.
   */
  public void end(int blocksTaken, long unvisited) {}

  public final Search hits() {
    return hits;
  }

  /**
   * Returns the location of a random hit, using one random draw. If there are no hits, it returns
   * -1 without drawing.
   */
  public long pick(Draws draws) {
    complete(true);
    return hits.size() == 0 ? -1 : hits.get(draws.below(hits.size()));
  }

  /** Returns a copy of the hits that later searches do not change. */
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
