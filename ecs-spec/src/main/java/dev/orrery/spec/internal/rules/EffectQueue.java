package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The effects of one kind that wait. Each is its number and then its operands, as plain longs, so
 * the common ones leave no garbage. Compiled code adds them and takes them out.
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

  // What is being applied.
  private int next;
  private int stop;

  /** One whose effects each count as so many values while they wait. */
  EffectQueue(WorkBudget work, int weight) {
    this.work = work;
    this.weight = weight;
  }

  /** Adds an effect, and returns where its operands are to be put. */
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

  /** Whether any of those that are being applied is left. */
  public boolean hasNext() {
    return next < stop;
  }

  /** The number of the next effect. */
  public int peek() {
    return (int) words[next];
  }

  /** Takes the next effect out, and returns where its operands are. */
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

  /** Makes the effects between two earlier ends those that are being applied. */
  void select(int from, int to) {
    next = from;
    stop = to;
  }

  /** Forgets all effects, and gives back what they took of the budget. */
  void empty() {
    work.keep((long) -count * weight);
    count = 0;
    end = 0;
    objects.clear();
  }

  /** Forgets a run, however it ended, and lets go of the room that a large one took. */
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
