package dev.orrery.ecs.internal.space;

import dev.orrery.ecs.internal.storage.Filter;
import org.jspecify.annotations.Nullable;

/** A whole space, or the part of it that matches a filter. It finds the index to search. */
public final class SpacePart {
  public final SpaceIndexes indexes;
  private final Filter filter;
  private final boolean narrowed;
  private @Nullable SpaceIndex index;
  private boolean closed;

  /** The whole space. */
  public SpacePart(SpaceIndexes indexes) {
    this(indexes, Filter.ALL, false);
  }

  private SpacePart(SpaceIndexes indexes, Filter filter, boolean narrowed) {
    this.indexes = indexes;
    this.filter = filter;
    this.narrowed = narrowed;
  }

  public SpacePart among(Filter other) {
    return new SpacePart(indexes, filter.narrowedBy(other), true);
  }

  /** The index, for one search. */
  public SpaceIndex index() {
    indexes.checkSearchable();
    SpaceIndex known = index;
    if (known == null || known.isRetired()) {
      if (closed || indexes.isClosed()) {
        throw new IllegalStateException(
            "Cannot search the space of %s: it is closed. Make another with world.space."
                .formatted(indexes.path.text));
      }
      known = indexes.of(filter);
      index = known;
    }
    return known;
  }

  public void close() {
    indexes.checkMayClose();
    closed = true;
    index = null;
    if (!narrowed) {
      indexes.close();
    }
  }
}
