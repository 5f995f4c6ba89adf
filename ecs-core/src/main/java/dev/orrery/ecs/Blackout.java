package dev.orrery.ecs;

import java.util.List;

/** Keeps the watchers of some columns from hearing of writes, which several threads will make. */
final class Blackout {
  private final List<Column> columns;
  private final Watch[][] watches;

  Blackout(List<Column> columns) {
    this.columns = columns;
    this.watches = new Watch[columns.size()][];
    for (int i = 0; i < watches.length; i++) {
      watches[i] = columns.get(i).watches;
      columns.get(i).watches = Column.UNWATCHED;
    }
  }

  void end() {
    for (int i = 0; i < watches.length; i++) {
      columns.get(i).watches = watches[i];
    }
  }
}
