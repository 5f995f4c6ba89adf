package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.Change;
import dev.orrery.ecs.internal.changes.NetChanges;
import dev.orrery.ecs.internal.running.ChangeFilters;
import dev.orrery.ecs.internal.storage.SchemaChanges;
import dev.orrery.ecs.internal.values.Names;
import java.util.List;
import java.util.Set;

/** The changes that systems have yet to see through their change filters. */
public final class ChangeFiltersState implements WorldState {
  /** In the order in which their ids are written. */
  private static final List<Change.Kind> KINDS =
      List.of(Change.Kind.ADD, Change.Kind.CHANGE, Change.Kind.REMOVE);

  private record Entry(String system, String component, List<long[]> idsByKind) {}

  /** The section "changes". */
  private record SavedChanges(List<Entry> entries) implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("changes");
      out.list(
          entries,
          entry -> {
            out.text(entry.system);
            out.text(entry.component);
            entry.idsByKind.forEach(out::ids);
          });
    }
  }

  private final ChangeFilters filters;
  private final SchemaChanges renames;

  public ChangeFiltersState(ChangeFilters filters, SchemaChanges renames) {
    this.filters = filters;
    this.renames = renames;
  }

  static Saved read(SnapshotInput in) {
    if (in.format == 1) {
      return new SavedChanges(List.of());
    }
    in.section("changes");
    return new SavedChanges(
        in.list(
            () ->
                new Entry(
                    in.text(),
                    in.text(),
                    KINDS.stream().map(kind -> in.ids(4 * Long.BYTES)).toList())));
  }

  @Override
  public Saved save() {
    filters.collect();
    return new SavedChanges(
        filters.all().stream()
            .map(
                unseen ->
                    new Entry(
                        unseen.system(),
                        unseen.component(),
                        KINDS.stream().map(kind -> unseen.changes().ids(Set.of(kind))).toList()))
            .toList());
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    for (Entry entry : image.part(SavedChanges.class).entries) {
      NetChanges changes = new NetChanges();
      for (int i = 0; i < KINDS.size(); i++) {
        for (long id : entry.idsByKind.get(i)) {
          Restoring.explain(() -> Restoring.require(id > 0, "a change is of no entity"));
          changes.add(id, KINDS.get(i));
        }
      }
      filters.restore(
          new ChangeFilters.Unseen(
              entry.system, Names.fold(renames.currentName(entry.component)), changes));
    }
  }

  @Override
  public long arrayBytes() {
    return filters.all().stream()
        .mapToLong(unseen -> 4L * Long.BYTES * unseen.changes().size())
        .sum();
  }
}
