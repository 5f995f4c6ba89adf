package dev.orrery.spec.expression;

import dev.orrery.ecs.WorldException;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;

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

  private static final long STORED_BETWEEN_LOOKS = 1 << 18;
  private static final int FULL_HEAP_PERCENT = 70;

  private final BooleanSupplier heapIsFull;
  private long storedSinceLook;
  private long allowed = PER_TICK;
  private long left = PER_TICK;
  private long built;
  private long kept;
  private long keptAtFirst;

  Work() {
    this(Work::isHeapFull);
  }

  Work(BooleanSupplier heapIsFull) {
    this.heapIsFull = heapIsFull;
  }

  /** Begins a tick, a write or a read. */
  public void allow(long elements) {
    allowed = elements;
    left = elements;
    kept = 0;
  }

  /** The elements that may still be visited. */
  public long left() {
    return left;
  }

  /** Begins a run as one of so many budgets, which between them keep no more than another may. */
  public void borrowFrom(Work lender, int borrowers) {
    allowed = lender.left;
    left = lender.left;
    kept = MAX_KEPT - (MAX_KEPT - lender.kept) / borrowers;
    keptAtFirst = kept;
  }

  /** Takes over what its borrowers have spent; false, and nothing, if that is too much. */
  public boolean settle(List<Work> borrowers) {
    long spent = borrowers.stream().mapToLong(work -> work.allowed - work.left).sum();
    if (spent > left) {
      return false;
    }
    left -= spent;
    kept += borrowers.stream().mapToLong(work -> work.kept - work.keptAtFirst).sum();
    return true;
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

  /**
   * Counts the elements of a list or string that an expression gives. No limit on one run can keep
   * these from piling up in a world, so the heap itself is looked at now and then.
   */
  void produce(long elements) {
    keep(elements);
    storedSinceLook += elements;
    if (storedSinceLook >= STORED_BETWEEN_LOOKS) {
      storedSinceLook = 0;
      if (heapIsFull.getAsBoolean()) {
        throw past(
            "The heap is more than %d%% full. Keep less in lists and strings, or raise it.",
            FULL_HEAP_PERCENT);
      }
    }
  }

  /** What is in use includes garbage, so only a collection can confirm it. */
  private static boolean isHeapFull() {
    Runtime runtime = Runtime.getRuntime();
    BooleanSupplier full =
        () ->
            runtime.totalMemory() - runtime.freeMemory()
                > runtime.maxMemory() / 100 * FULL_HEAP_PERCENT;
    if (full.getAsBoolean()) {
      System.gc();
    }
    return full.getAsBoolean();
  }

  /** What was kept has been applied or sent. */
  public void release() {
    kept = 0;
  }

  static WorldException past(String format, long limit) {
    return new WorldException(WorldException.Kind.LIMIT, String.format(Locale.ROOT, format, limit));
  }
}
