package dev.orrery.spec.expression;

import dev.orrery.ecs.WorldException;
import java.util.Locale;

/** What expressions may still spend, so that none can hang a world or exhaust the heap. */
public final class Work {
  /** The list elements that a tick or a write may visit. */
  public static final long PER_TICK = 1_000_000_000;

  /** The list elements that a read may visit. */
  public static final long PER_READ = 100_000_000;

  /** The longest string. */
  static final int MAX_TEXT = 1 << 20;

  private static final long MAX_BUILT = 1 << 23;
  private static final long MAX_KEPT = 1 << 24;

  private long allowed = PER_TICK;
  private long left = PER_TICK;
  private long built;
  private long kept;

  /** Begins a tick, a write or a read. */
  public void allow(long elements) {
    allowed = elements;
    left = elements;
    kept = 0;
  }

  /** Counts steps of a loop. */
  public void visit(long elements) {
    left -= elements;
    if (left < 0) {
      throw past(
          "This would visit more than %,d list elements. Narrow the lists, or use near.", allowed);
    }
  }

  /** Counts elements that lists hold until the end of the entity's turn. */
  void build(long elements) {
    built += elements;
    if (built > MAX_BUILT) {
      throw past(
          "The lists and strings for one entity may hold %,d elements. Narrow them.", MAX_BUILT);
    }
    visit(elements);
  }

  void beginTurn() {
    built = 0;
  }

  /**
   * Counts values that outlive the turn: results, what is written, and effects that wait to be
   * applied. A negative number gives some back.
   */
  public void keep(long values) {
    kept += values;
    if (kept > MAX_KEPT) {
      throw past(
          "One run may produce %,d values and effects. Narrow its filter or its lists.", MAX_KEPT);
    }
  }

  /** What was kept has been applied or sent. */
  public void release() {
    kept = 0;
  }

  static WorldException past(String format, long limit) {
    return new WorldException(WorldException.Kind.LIMIT, String.format(Locale.ROOT, format, limit));
  }
}
