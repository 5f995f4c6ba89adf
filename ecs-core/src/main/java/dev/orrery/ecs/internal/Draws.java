package dev.orrery.ecs.internal;

/**
 * Random numbers that are a pure function of a stream's name, an entity and a count. Rules and Java
 * systems share them, and seeded runs must repeat: no result may ever change.
 */
public class Draws {
  private static final long GAMMA = 0x9E3779B97F4A7C15L;

  private long key;
  private long count;

  /** The stream within another that has this number. */
  public static long stream(long outer, long number) {
    return member(family(outer), number);
  }

  /** The part of {@link #stream(long, long)} that all numbers share. */
  public static long family(long outer) {
    return mix(outer + GAMMA);
  }

  public static long member(long family, long number) {
    return mix(family ^ (number * GAMMA));
  }

  /** The stream within another that has this name. */
  public static long stream(long outer, String name) {
    long stream = outer;
    for (int i = 0; i < name.length(); i++) {
      stream = stream(stream, name.charAt(i));
    }
    return stream(stream, -1);
  }

  /** The finaliser of SplitMix64. */
  private static long mix(long bits) {
    long z = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }

  /** Goes to the first draw of a stream. */
  public final void begin(long stream) {
    key = stream;
    count = 0;
  }

  public final long next() {
    return mix(key + ++count * GAMMA);
  }

  /** From 0 up to but not including the bound. */
  public final int below(int bound) {
    return (int) randomInt(0, bound - 1L);
  }

  public final double random() {
    return (next() >>> 11) * 0x1p-53;
  }

  public final double random(double from, double to) {
    return from + (to - from) * random();
  }

  /** Both bounds are included, and may come in either order. */
  public final long randomInt(long a, long b) {
    long low = Math.min(a, b);
    long span = Math.max(a, b) - low + 1;
    long bits = next();
    // The high half of the unsigned product. A span of 0 is all 2^64 values.
    long scaled = Math.multiplyHigh(bits, span) + ((bits >> 63) & span) + ((span >> 63) & bits);
    return span == 0 ? bits : low + scaled;
  }

  public final double normal(double mean, double deviation) {
    double radius = Math.sqrt(-2 * StrictMath.log(1 - random()));
    return mean + deviation * radius * StrictMath.cos(2 * Math.PI * random());
  }

  public final double exponential(double rate) {
    return (0 - StrictMath.log(1 - random())) / rate;
  }

  public final boolean chance(double probability) {
    return random() < probability;
  }
}
