package dev.orrery.service.sweeps;

import java.util.BitSet;

/** Which runs of each sweep this process does: those whose number leaves this remainder. */
public record Share(int remainder, int divisor) {
  /** All of them. */
  public static final Share ALL = new Share(0, 1);

  /** The first of these runs from a number on that is not taken. */
  int nextFree(BitSet taken, int from) {
    int run = from + Math.floorMod(remainder - from, divisor);
    while (taken.get(run)) {
      run += divisor;
    }
    return run;
  }
}
