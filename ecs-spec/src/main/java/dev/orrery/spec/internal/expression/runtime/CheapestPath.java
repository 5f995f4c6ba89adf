package dev.orrery.spec.internal.expression.runtime;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Dijkstra's algorithm for the cheapest path between two nodes. Among paths of equal cost, the one
 * found first wins.
 *
 * <p>The cost of a step is a user's expression, so compiled code drives the search. It calls {@link
 * #begin}, and then repeatedly takes a step from {@link #next}, evaluates its cost and passes that
 * to {@link #offer}. Finally it calls {@link #result}.
 */
public abstract class CheapestPath {
  /** A node costs about as much memory and time as this many list elements. */
  private static final int NODE_WEIGHT = 4;

  /** A path from the start to a node. Paths are numbered in the order found, to break ties. */
  private static final class Way {
    final long node;
    final double cost;
    final long number;
    final @Nullable Way before;

    Way(long node, double cost, long number, @Nullable Way before) {
      this.node = node;
      this.cost = cost;
      this.number = number;
      this.before = before;
    }
  }

  private static final Comparator<Way> CHEAPEST_FIRST =
      Comparator.<Way>comparingDouble(way -> way.cost).thenComparingLong(way -> way.number);

  private final WorkBudget work;
  private Map<Long, Way> best = Map.of();
  private PriorityQueue<Way> open = new PriorityQueue<>();
  private @Nullable Way current;
  private long goal;
  private long made;
  private long built;
  private int step;
  private int steps;

  public CheapestPath(WorkBudget work) {
    this.work = work;
  }

  /** Lists the steps (edges) that leave a node, and returns their count. */
  protected abstract int listSteps(long node);

  /** The node to which a listed step leads. */
  protected abstract long endOf(int listed);

  /** Converts a node to an element of the result list. */
  public abstract Object element(long node);

  /** Whether all steps to a node cost the same, so that the first to be found is the best. */
  protected abstract boolean costsByNode();

  public final void begin(long from, long to) {
    Way start = new Way(from, 0, 0, null);
    best = new HashMap<>(Map.of(from, start));
    open = new PriorityQueue<>(CHEAPEST_FIRST);
    open.add(start);
    goal = to;
    made = 0;
    built = 0;
    step = 0;
    steps = 0;
  }

  /** Returns the index of the next step whose cost is needed, or -1 once the search has ended. */
  public final int next() {
    while (true) {
      while (step < steps) {
        long end = endOf(step++);
        if (!costsByNode()) {
          return step - 1;
        }
        if (!best.containsKey(end)) {
          // The node stays impassable unless a cost is offered for it.
          best.put(end, new Way(end, Double.POSITIVE_INFINITY, 0, null));
          grow();
          return step - 1;
        }
      }
      current = open.poll();
      if (current == null || current.node == goal) {
        return -1;
      }
      step = 0;
      steps = best.get(current.node) == current ? listSteps(current.node) : 0;
    }
  }

  /**
   * Supplies the cost of a step. A cost that is negative or not finite makes the step impassable.
   */
  public final void offer(int listed, double cost) {
    long end = endOf(listed);
    double total = requireNonNull(current).cost + cost;
    Way known = best.get(end);
    if (cost >= 0 && total < (known == null ? Double.POSITIVE_INFINITY : known.cost)) {
      Way way = new Way(end, total, ++made, current);
      grow();
      best.put(end, way);
      open.add(way);
    }
  }

  private void grow() {
    work.build(NODE_WEIGHT);
    built += NODE_WEIGHT;
  }

  /**
   * Returns the nodes of the path, excluding the start and including the goal, or null if there is
   * no path.
   */
  public final @Nullable Object result() {
    Deque<Object> nodes = new ArrayDeque<>();
    for (Way way = current; way != null && way.before != null; way = way.before) {
      nodes.addFirst(element(way.node));
    }
    work.unbuild(built);
    List<Object> found = current == null ? null : List.copyOf(nodes);
    best = Map.of();
    open = new PriorityQueue<>();
    current = null;
    return found;
  }
}
