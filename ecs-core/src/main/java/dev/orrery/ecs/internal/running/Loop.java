package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.RowHint;
import dev.orrery.ecs.internal.values.Assembler;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Runs one callback over the rows of one table. {@link Loops} generates the subclasses. */
abstract class Loop {
  /**
   * Returns the row at which the callback asked to stop, or -1.
   *
   * @param columns one for each of the callback's components; null for a missing optional one
   * @param targets where an update writes
   * @param hint is told each row whose entity the callback gets
   */
  abstract int run(
      Object callback,
      long[] ids,
      int from,
      int to,
      @Nullable Column[] columns,
      Targets targets,
      RowHint hint);

  static Assembler beginSubclass() {
    return new Assembler(MethodHandles.lookup());
  }
}
