package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.ecs.WorldException;
import java.util.List;
import java.util.Locale;
import java.util.function.LongConsumer;

/**
 * Limits the time and memory that expressions may use, so that none can hang a world or exhaust the
 * heap. Exceeding a limit throws a {@link WorldException}.
 *
 * <p>Work is counted in list elements and not in clock time, so the count is deterministic. There
 * are three counters: {@link #visit} counts loop steps in a tick, write or read; {@link #build}
 * counts temporary elements in one turn; and {@link #keep} counts values that outlive the turn.
 */
public final class WorkBudget {
  /** The cost of one spatial search, in list elements. */
  public static final int SEARCH_COST = 16;

  /** The list elements that a tick or a write may visit. */
  public static final long PER_TICK = 1_000_000_000;

  /** The list elements that a read may visit. */
  public static final long PER_READ = 100_000_000;

  /** The maximum length of a string. */
  static final int MAX_TEXT = 1 << 20;

  private static final long MAX_BUILT = 1 << 23;
  private static final long MAX_KEPT = 1 << 24;

  private static final long BETWEEN_LOOKS = 1 << 15;

  /**
   * The estimated bytes of one boxed value or queued effect, which is also what its queue needs in
   * order to double.
   */
  private static final int BYTES_PER_VALUE = 40;

  private LongConsumer memory = bytes -> {};
  private long keptLook = BETWEEN_LOOKS;
  private long builtLook = BETWEEN_LOOKS;
  private long storedSinceLook;
  private long allowed = PER_TICK;
  private long left = PER_TICK;
  private long built;
  private long kept;
  private long keptAtFirst;
  private long occasion;

  public WorkBudget() {}

  /**
   * Sets a guard that is periodically told how many bytes a run holds. It may abort the run by
   * throwing.
   */
  public void watch(LongConsumer guard) {
    memory = guard;
  }

  /** Resets the budget at the start of a tick, write or read. */
  public void allow(long elements) {
    occasion++;
    allowed = elements;
    left = elements;
    keptAtFirst = 0;
    release();
  }

  /** A number that grows with each tick, write and read. */
  public long occasion() {
    return occasion;
  }

  /** The elements that may still be visited. */
  public long left() {
    return left;
  }

  /**
   * Starts a parallel run as one of several per-thread budgets. Each may visit as many elements as
   * the lender has left, but gets only an equal share of the values that the lender may still keep.
   */
  public void borrowFrom(WorkBudget lender, int borrowers) {
    occasion++;
    allowed = lender.left;
    left = lender.left;
    kept = MAX_KEPT - (MAX_KEPT - lender.kept) / borrowers;
    keptAtFirst = kept;
    keptLook = Math.min(MAX_KEPT, kept + BETWEEN_LOOKS);
    memory = lender.memory;
  }

  /**
   * Charges this budget with what its borrowers have spent. If that is more than is left, it
   * charges nothing and returns false.
   */
  public boolean settle(List<WorkBudget> borrowers) {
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
  public void build(long elements) {
    built += elements;
    if (built > builtLook) {
      lookAtBuilt();
    }
    visit(elements);
  }

  /** Refunds elements counted by {@link #build} that are no longer referenced. */
  void unbuild(long elements) {
    built -= elements;
  }

  private void lookAtBuilt() {
    if (built > MAX_BUILT) {
      throw past(
          "The lists and strings for one entity may hold %,d elements. Narrow them.", MAX_BUILT);
    }
    checkHeap(built);
    builtLook = Math.min(MAX_BUILT, built + BETWEEN_LOOKS);
  }

  void beginTurn() {
    built = 0;
    builtLook = BETWEEN_LOOKS;
  }

  /**
   * Counts values that outlive the turn: results, written values and queued effects. A negative
   * number is a refund.
   */
  public void keep(long values) {
    kept += values;
    if (kept > keptLook) {
      lookAtKept();
    }
  }

  private void lookAtKept() {
    if (kept > MAX_KEPT) {
      throw past(
          "One run may produce %,d values and effects. Narrow its filter or its lists.", MAX_KEPT);
    }
    checkHeap(kept - keptAtFirst);
    keptLook = Math.min(MAX_KEPT, kept + BETWEEN_LOOKS);
  }

  /**
   * Counts the elements of a list or string that an expression returns. These can accumulate in a
   * world over many runs, which no per-run limit prevents, so the heap is also checked
   * periodically.
   */
  public void produce(long elements) {
    keep(elements);
    storedSinceLook += elements;
    if (storedSinceLook >= BETWEEN_LOOKS) {
      storedSinceLook = 0;
      checkHeap(0);
    }
  }

  private void checkHeap(long values) {
    memory.accept(values * BYTES_PER_VALUE);
  }

  /** Resets the count of kept values, once they have been applied or sent. */
  public void release() {
    kept = 0;
    keptLook = BETWEEN_LOOKS;
  }

  static WorldException past(String format, long limit) {
    return new WorldException(WorldException.Kind.LIMIT, String.format(Locale.ROOT, format, limit));
  }
}
