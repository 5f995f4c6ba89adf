package dev.orrery.hierarchy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** A page of the rows that a tree view shows, as they were when it was made. */
public final class TreeView {
  private final List<TreeRow> rows = new ArrayList<>();
  private int total;

  TreeView(Tree tree, List<Entity> roots, int offset, int limit, Predicate<Entity> expanded) {
    if (offset < 0 || limit < 0) {
      throw WorldException.invalid(
          "Cannot list %d rows from row %d: both must be 0 or more.".formatted(limit, offset));
    }
    Tree.Visitor visitor =
        (node, depth) -> {
          boolean hasChildren = tree.parent.index.count(node) > 0;
          boolean open = hasChildren && expanded.test(node);
          if (total++ >= offset && rows.size() < limit) {
            rows.add(new TreeRow(node, depth, hasChildren, open));
          }
          return open;
        };
    roots.forEach(root -> tree.walk(root, visitor));
  }

  /** The rows of this page, in pre-order. */
  public List<TreeRow> getRows() {
    return Collections.unmodifiableList(rows);
  }

  /** The number of rows on all pages. */
  public int getTotal() {
    return total;
  }
}
