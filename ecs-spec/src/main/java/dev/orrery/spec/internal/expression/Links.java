package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.ecs.internal.access.FieldReader;
import dev.orrery.ecs.internal.access.HolderSearch;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The relations of one graph that start, or that end, at an entity. */
final class Links extends Found {
  private final HolderSearch found;
  private final FieldReader otherEnds;
  private long node;

  /** Those whose field of this name, start or end, is the entity. */
  Links(Context context, String graph, String field) {
    this(
        context,
        context.world().access().newHolderSearch("relation", field, "graph", graph),
        field.equals("start") ? "end" : "start");
  }

  private Links(Context context, HolderSearch found, String otherField) {
    super(context, found, 0);
    this.found = found;
    Accessor relation = world.accessor("relation");
    this.otherEnds = relation.reader(relation.field(otherField));
  }

  Object of(long id) {
    node = id;
    return reset();
  }

  /** The id of the entity at the other end of one of them, once their number has been asked. */
  long otherEnd(int index) {
    long location = found.get(index);
    return requireNonNull(otherEnds.longsAt(location))[(int) location];
  }

  /** The entities at the other end of these or of those, each once and in id order. */
  Object neighbours(Links others, long id) {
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
  void search(boolean inOrder, boolean mayCut) {
    found.of(node);
  }
}
