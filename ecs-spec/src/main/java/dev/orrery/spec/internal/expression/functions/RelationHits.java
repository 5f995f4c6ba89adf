package dev.orrery.spec.internal.expression.functions;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.ecs.internal.access.FieldReader;
import dev.orrery.ecs.internal.access.HolderSearch;
import dev.orrery.spec.internal.expression.runtime.SearchHits;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The relations of one graph that start, or that end, at an entity. */
public final class RelationHits extends SearchHits {
  private final HolderSearch found;
  private final FieldReader otherEnds;
  private long node;

  /**
   * Creates a search for the relations whose given field, "start" or "end", refers to an entity.
   */
  RelationHits(Context context, String graph, String field) {
    this(
        context,
        context.world().access().newHolderSearch("relation", field, "graph", graph),
        field.equals("start") ? "end" : "start");
  }

  private RelationHits(Context context, HolderSearch found, String otherField) {
    super(context.world(), context.work(), found, 0);
    this.found = found;
    Accessor relation = world.accessor("relation");
    this.otherEnds = relation.reader(relation.field(otherField));
  }

  public Object of(long id) {
    node = id;
    return reset();
  }

  /**
   * Returns the id of the entity at the other end of the relation at this index. Call {@code
   * size()} first, which runs the search.
   */
  long otherEnd(int index) {
    long location = found.get(index);
    return requireNonNull(otherEnds.longsAt(location))[(int) location];
  }

  /**
   * Returns the entities at the other end of this search's relations and of the other's, without
   * duplicates and sorted by id.
   */
  public Object neighbours(RelationHits others, long id) {
    List<Entity> ends =
        Stream.of(this, others)
            .flatMapToLong(
                links -> {
                  links.of(id);
                  return IntStream.range(0, links.size()).mapToLong(links::otherEnd);
                })
            .sorted()
            .distinct()
            .mapToObj(Entity::new)
            .toList();
    work.build(ends.size());
    return ends;
  }

  @Override
  protected void search(boolean inOrder, boolean mayCut) {
    found.of(node);
  }
}
