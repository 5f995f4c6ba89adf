package dev.orrery.service.internal.sweeps;

import java.util.BitSet;

/** Which runs of each sweep this process does: those whose number leaves this remainder. */
public record NodeShare(int remainder, int divisor) {
  /** All of them. */
  public static final NodeShare ALL = new NodeShare(0, 1);

  /** None of them: no sweep has a run of so high a number. */
  public static final NodeShare NONE = new NodeShare(1 << 30, Integer.MAX_VALUE);

  /** The first of these runs from a number on that is not taken. */
  int nextFree(BitSet taken, int from) {
    int run = from + Math.floorMod(remainder - from, divisor);
    while (taken.get(run)) {
      run += divisor;
    }
    return run;
  }
}
