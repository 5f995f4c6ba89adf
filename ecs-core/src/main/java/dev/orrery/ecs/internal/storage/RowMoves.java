package dev.orrery.ecs.internal.storage;

/** Copies of rows within a table, in order: each fills a gap with another row. */
final class RowMoves {
  final int[] fillers;
  final int[] gaps;
  int count;

  RowMoves(int capacity) {
    fillers = new int[capacity];
    gaps = new int[capacity];
  }

  void add(int filler, int gap) {
    fillers[count] = filler;
    gaps[count++] = gap;
  }
}
