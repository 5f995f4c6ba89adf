package dev.orrery.service.internal.sweeps;

import java.util.BitSet;

/**
 * The partition of each sweep's runs that this process executes: the runs whose number modulo the
 * divisor equals the remainder.
 */
public record NodeShare(int remainder, int divisor) {
  /** The share that contains every run. */
  public static final NodeShare ALL = new NodeShare(0, 1);

  /** The empty share. No sweep has a run number as high as its remainder. */
  public static final NodeShare NONE = new NodeShare(1 << 30, Integer.MAX_VALUE);

  /** Returns the first run of this share, at or after {@code from}, that is not taken. */
  int nextFree(BitSet taken, int from) {
    int run = from + Math.floorMod(remainder - from, divisor);
    while (taken.get(run)) {
      run += divisor;
    }
    return run;
  }
}
