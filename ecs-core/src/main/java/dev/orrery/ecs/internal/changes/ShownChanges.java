package dev.orrery.ecs.internal.changes;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.internal.storage.RowCopies;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.Names;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the changes that one stream shows. It copies their values, so that a few events which wait
 * to be sent do not keep a large shared set in memory.
 */
public final class ShownChanges {
  /** The shown components of some shared copies, and the copies of those. */
  private record Projection(RowCopies source, List<Object[]> arrays, RowCopies copies) {
    int copy(int row) {
      int index = copies.addRows(1);
      for (int i = 0; i < arrays.size(); i++) {
        Leaves.copy(arrays.get(i), row, copies.arrays[i], index);
      }
      return index;
    }
  }

  private final Set<Change.Kind> kinds;
  private final @Nullable List<String> shown;
  private final IdentityHashMap<RowCopies, Projection> projections = new IdentityHashMap<>();
  private final ChangeSet set = new ChangeSet(0);

  // Changes that follow each other mostly have one shape.
  private @Nullable Projection lastProjection;
  private List<String> lastChanged = List.of();
  private List<String> lastShown = List.of();

  /** For changes of these kinds, with the components of these folded names, or all if null. */
  public ShownChanges(Set<Change.Kind> kinds, @Nullable List<String> shown) {
    this.kinds = kinds;
    this.shown = shown;
  }

  /** Adds a change as one sees it to whom its entity was visible before, is now, or both. */
  void add(ChangeSet all, int index, boolean before, boolean now) {
    ChangeSet.Shape shape = all.shape(index);
    Change.Kind kind = !before ? Change.Kind.ADD : now ? Change.Kind.CHANGE : Change.Kind.REMOVE;
    if (!kinds.contains(kind)
        || (kind == Change.Kind.CHANGE && shownOf(shape.changed()).isEmpty())) {
      return;
    }
    Projection old = before ? projectionOf(requireNonNull(shape.old())) : null;
    Projection current = now ? projectionOf(requireNonNull(shape.current())) : null;
    set.makeRoom();
    set.add(
        all.id(index),
        all.key(index),
        set.shapeOf(
            old == null ? null : old.copies,
            current == null ? null : current.copies,
            kind == Change.Kind.CHANGE
                ? lastShown
                : requireNonNull(now ? current : old).copies.names,
            shape.despawned()),
        old == null ? 0 : old.copy(all.oldRow(index)),
        current == null ? 0 : current.copy(all.currentRow(index)));
  }

  private List<String> shownOf(List<String> changed) {
    if (!changed.equals(lastChanged)) {
      lastChanged = changed;
      lastShown = changed.stream().filter(this::isShown).toList();
    }
    return lastShown;
  }

  private boolean isShown(String name) {
    return shown == null || shown.contains(Names.fold(name));
  }

  private Projection projectionOf(RowCopies source) {
    if (lastProjection == null || lastProjection.source != source) {
      lastProjection = projections.computeIfAbsent(source, this::project);
    }
    return lastProjection;
  }

  private Projection project(RowCopies source) {
    int[] components =
        IntStream.range(0, source.names.size()).filter(i -> isShown(source.names.get(i))).toArray();
    return new Projection(
        source,
        Arrays.stream(components).mapToObj(i -> source.arrays[i]).toList(),
        new RowCopies(source, components));
  }

  public ChangeSet build() {
    return set;
  }
}
