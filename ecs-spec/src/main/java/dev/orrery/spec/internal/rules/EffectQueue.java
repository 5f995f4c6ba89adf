package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A queue of the pending effects of one kind. Each effect is encoded in a long array as its number
 * followed by its operands, so common effects allocate nothing. An object operand is stored as an
 * index into a separate list. Compiled code adds and takes the effects.
 */
public final class EffectQueue {
  private static final int LEAST_ROOM = 32;
  private static final int MOST_ROOM_KEPT = 1 << 17;

  private final WorkBudget work;
  private final int weight;
  private long[] words = new long[LEAST_ROOM];
  private final ArrayList<@Nullable Object> objects = new ArrayList<>();
  private int end;
  private int count;

  // The range of the array that is being applied.
  private int next;
  private int stop;

  /**
   * Creates a queue in which each pending effect is charged to the budget as {@code weight} kept
   * values.
   */
  EffectQueue(WorkBudget work, int weight) {
    this.work = work;
    this.weight = weight;
  }

  /** Adds an effect, and returns the offset at which to put its operands. */
  public int add(int effect, int operands) {
    work.keep(weight);
    int at = end;
    if (at + operands >= words.length) {
      words = Arrays.copyOf(words, 2 * words.length);
    }
    words[at] = effect;
    end = at + 1 + operands;
    count++;
    return at + 1;
  }

  /** Puts one operand. */
  public void put(int at, int operand, int value) {
    words[at + operand] = value;
  }

  /** Puts one operand. */
  public void put(int at, int operand, long value) {
    words[at + operand] = value;
  }

  /** Puts one operand. */
  public void put(int at, int operand, double value) {
    words[at + operand] = Double.doubleToRawLongBits(value);
  }

  /** Puts one operand. */
  public void put(int at, int operand, boolean value) {
    words[at + operand] = value ? 1 : 0;
  }

  /** Puts one operand. */
  public void put(int at, int operand, @Nullable Object value) {
    words[at + operand] = objects.size();
    objects.add(value);
  }

  /** Whether the selected range has any effects left. */
  public boolean hasNext() {
    return next < stop;
  }

  /** The number of the next effect. */
  public int peek() {
    return (int) words[next];
  }

  /** Takes the next effect, and returns the offset of its operands. */
  public int take(int operands) {
    int at = next + 1;
    next = at + operands;
    return at;
  }

  /** One operand. */
  public int intAt(int at, int operand) {
    return (int) words[at + operand];
  }

  /** One operand. */
  public long longAt(int at, int operand) {
    return words[at + operand];
  }

  /** One operand. */
  public double doubleAt(int at, int operand) {
    return Double.longBitsToDouble(words[at + operand]);
  }

  /** One operand. */
  public boolean booleanAt(int at, int operand) {
    return words[at + operand] != 0;
  }

  /** One operand. */
  public @Nullable Object objectAt(int at, int operand) {
    return objects.get((int) words[at + operand]);
  }

  int end() {
    return end;
  }

  /**
   * Selects the range of effects to apply. Both offsets are 0 or earlier results of {@link #end()}.
   */
  void select(int from, int to) {
    next = from;
    stop = to;
  }

  /** Removes all effects, and refunds their charge to the budget. */
  void empty() {
    work.keep((long) -count * weight);
    count = 0;
    end = 0;
    objects.clear();
  }

  /**
   * Resets the queue after a run, whether or not it succeeded, and shrinks the array if it has
   * grown large.
   */
  void clear() {
    count = 0;
    end = 0;
    objects.clear();
    if (words.length > MOST_ROOM_KEPT) {
      words = new long[LEAST_ROOM];
      objects.trimToSize();
    }
  }
}
