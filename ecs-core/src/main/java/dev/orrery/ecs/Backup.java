package dev.orrery.ecs;

import java.util.BitSet;
import java.util.List;

/**
 * A copy of some rows of a column, taken before a thread writes them with nobody watching. It can
 * take the writes back, if one thread would never have come to them, or tell the watchers.
 */
final class Backup {
  final Column column;
  private final int from;
  private final int length;
  private final Object[] copies;

  Backup(Column column, int from, int to) {
    this.column = column;
    this.from = from;
    this.length = to - from;
    this.copies = new Object[column.arrays.length];
    for (int leaf = 0; leaf < copies.length; leaf++) {
      copies[leaf] = column.type.leaves[leaf].width.copyOf(column.arrays[leaf], from, to);
    }
  }

  void restore() {
    for (int leaf = 0; leaf < copies.length; leaf++) {
      System.arraycopy(copies[leaf], 0, column.arrays[leaf], from, length);
    }
  }

  /**
   * Announces the rows that differ. The backups are of the same rows of one table, and go together
   * because a watcher copies all of a row's old values at once.
   */
  static void announce(List<Backup> backups) {
    BitSet changed = new BitSet();
    for (Backup backup : backups) {
      if (backup.column.isTracked()) {
        backup.findChanges(changed);
      }
    }
    if (changed.isEmpty()) {
      return;
    }
    List<Object[]> spares = backups.stream().map(b -> Leaves.allocate(b.column.type, 1)).toList();
    for (int at = changed.nextSetBit(0); at >= 0; at = changed.nextSetBit(at + 1)) {
      int row = backups.get(0).from + at;
      for (int i = 0; i < backups.size(); i++) {
        Column column = backups.get(i).column;
        Leaves.copy(column.type, column.arrays, row, spares.get(i), 0);
        Leaves.copy(column.type, backups.get(i).copies, at, column.arrays, row);
      }
      for (int i = 0; i < backups.size(); i++) {
        Column column = backups.get(i).column;
        if (!Leaves.sameRow(column.type, column.arrays, row, spares.get(i), 0)) {
          column.announce(row);
        }
      }
      for (int i = 0; i < backups.size(); i++) {
        Column column = backups.get(i).column;
        Leaves.copy(column.type, spares.get(i), 0, column.arrays, row);
      }
    }
  }

  private void findChanges(BitSet changed) {
    for (int leaf = 0; leaf < copies.length; leaf++) {
      Type type = column.type.leaves[leaf];
      for (int at = 0; at < length; at++) {
        at += Leaves.sameRun(type, column.arrays[leaf], from + at, copies[leaf], at, length - at);
        if (at < length) {
          changed.set(at);
        }
      }
    }
  }
}
