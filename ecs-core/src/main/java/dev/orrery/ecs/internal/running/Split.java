package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.internal.changes.BlockCopy;
import dev.orrery.ecs.internal.changes.BulkWrite;
import java.util.List;
import java.util.Set;

/** One piece of work in numbered parts, which a {@link Splitter} runs. */
abstract class Split {
  private static final int LEAST_PART = 64;
  private static final int PARTS_WANTED = 64;

  /** The folded names of the components that its parts write in place. */
  final Set<String> written;

  /** The most items in a part. It depends on their number alone. */
  final int length;

  Split(Set<String> written, int items) {
    this.written = written;
    this.length = Math.max(LEAST_PART, Math.min(BulkWrite.ROWS, items / PARTS_WANTED));
  }

  abstract int parts();

  abstract void runPart(int thread, int part);

  /** Copies all that a part may write. */
  List<BlockCopy> copyRows(int part) {
    return List.of();
  }

  final int partsOf(int items) {
    return items == 0 ? 0 : (items - 1) / length + 1;
  }
}
