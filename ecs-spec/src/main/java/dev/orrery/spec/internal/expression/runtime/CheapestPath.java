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
 * Dijkstra's search for the cheapest way between two nodes. Compiled code drives it: it asks for
 * the next step, works out the cost, and offers that. Of ways that cost the same, the one that was
 * found first wins.
 */
public abstract class CheapestPath {
  /** A node takes about as much room and time as this many list elements. */
  private static final int NODE_WEIGHT = 4;

  /** A way from the start to a node. They are numbered as they are found. */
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

  /** Lists the steps from a node, and tells how many there are. */
  protected abstract int listSteps(long node);

  /** The node to which a listed step leads. */
  protected abstract long endOf(int listed);

  /** A node as an element of the result. */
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

  /** The next step whose cost is wanted; -1 once the search has ended. */
  public final int next() {
    while (true) {
      while (step < steps) {
        long end = endOf(step++);
        if (!costsByNode()) {
          return step - 1;
        }
        if (!best.containsKey(end)) {
          // It stays barred unless its cost is offered.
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

  /** A step whose cost is negative or not finite is barred. */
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

  /** The nodes after the first, up to the goal; null if there is no way. */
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
