package dev.orrery.hierarchy;

import dev.orrery.ecs.Entity;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks along parents and children, and keeps every node within the greatest depth. */
final class Tree {
  /** Is shown the nodes of a walk. */
  interface Visitor {
    /** Gets a node and its distance from the start, and says whether to go on to its children. */
    boolean enter(Entity node, int depth);
  }

  final Tie parent;

  Tree(Tie parent) {
    this.parent = parent;
  }

  @Nullable Entity parentOf(Entity node) {
    return parent.targets.getOrNull(node);
  }

  List<Entity> children(Entity node) {
    return parent.index.holders(node);
  }

  int depth(Entity node) {
    int depth = 0;
    for (Entity above = parentOf(node); above != null; above = parentOf(above)) {
      depth++;
    }
    return depth;
  }

  /** The nearest ancestor that passes the test, or null. */
  @Nullable Entity findAncestor(Entity node, Predicate<Entity> test) {
    Entity above = parentOf(node);
    while (above != null && !test.test(above)) {
      above = parentOf(above);
    }
    return above;
  }

  /** Goes through a subtree in pre-order. A node's children are read after it was entered. */
  void walk(Entity start, Visitor visitor) {
    if (!visitor.enter(start, 0) || parent.index.count(start) == 0) {
      return;
    }
    Deque<Iterator<Entity>> path = new ArrayDeque<>();
    path.push(children(start).iterator());
    while (!path.isEmpty()) {
      if (!path.element().hasNext()) {
        path.pop();
        continue;
      }
      Entity node = path.element().next();
      if (visitor.enter(node, path.size()) && parent.index.count(node) > 0) {
        path.push(children(node).iterator());
      }
    }
  }

  void checkDepth(Entity child, Entity newParent) {
    int depth = depth(newParent) + 1;
    // A subtree that comes no deeper than it was still fits, so it need not be measured.
    if (parent.index.count(child) > 0 && depth <= depth(child)) {
      return;
    }
    walk(
        child,
        (node, below) -> {
          if (depth + below > Hierarchy.MAX_DEPTH) {
            throw parent.refuse(
                child,
                newParent,
                "%s would pass the greatest depth, %d levels below the root. Use linkedTo for long chains."
                    .formatted(node, Hierarchy.MAX_DEPTH));
          }
          return true;
        });
  }
}
