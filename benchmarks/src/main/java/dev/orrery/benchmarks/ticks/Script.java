package dev.orrery.benchmarks.ticks;

/**
 * What happens in a game. Each entity has a position, a velocity, and a slot: a number that gives
 * its first values, and that a replacement takes over. In every tick all entities move, and then
 * those of a tenth of the slots are picked.
 *
 * @param scattered whether the picks are drawn afresh in each tick, or are the next tenth in order
 */
public record Script(Work work, int entities, boolean scattered) {
  /** What is done to the picked entities. */
  public enum Work {
    /** They get a tag, which those of the tick before lose. */
    TAG,
    /** The same with a component that holds a number: their slot plus 1. */
    COMPONENT,
    /** Each is despawned, and a new one is spawned at once in its slot. */
    RENEWAL
  }

  /** The slots that are picked in one tick. */
  public record Picks(boolean scattered, int start, int count) {
    public boolean has(int slot) {
      if (!scattered) {
        return slot >= start && slot < start + count;
      }
      int mixed = (slot + start) * 0x9E3779B1;
      return (((mixed ^ (mixed >>> 15)) * 0x2C1B3C6D) >>> 1) < Integer.MAX_VALUE / 10;
    }
  }

  /** The first tick is 1. */
  public Picks picksOf(long tick) {
    int tenth = entities / 10;
    return new Picks(
        scattered, scattered ? (int) tick * 0x85EBCA6B : (int) (tick % 10) * tenth, tenth);
  }
}
