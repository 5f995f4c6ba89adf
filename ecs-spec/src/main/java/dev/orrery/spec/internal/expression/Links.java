package dev.orrery.spec.internal.expression;

import dev.orrery.ecs.internal.access.HolderSearch;

/** The relations of one graph that start, or that end, at an entity. */
final class Links extends Found {
  private final HolderSearch found;
  private long node;

  /** Those whose field of this name, start or end, is the entity. */
  Links(Context context, String graph, String field) {
    this(context, context.world().access().newHolderSearch("relation", field, "graph", graph));
  }

  private Links(Context context, HolderSearch found) {
    super(context, found, 0);
    this.found = found;
  }

  Object of(long id) {
    node = id;
    return reset();
  }

  @Override
  void search(boolean inOrder, boolean mayCut) {
    found.of(node);
  }
}
