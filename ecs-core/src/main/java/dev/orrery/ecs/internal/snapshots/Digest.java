package dev.orrery.ecs.internal.snapshots;

import java.util.HexFormat;

/**
 * A running hash of 128 bits over a sequence of words. Its two lanes mix with different constants,
 * and each step is a bijection, so two sequences that differ in one word never collide. It guards
 * against accidents, not against someone who searches for a collision.
 */
final class Digest {
  private long high = 0x243F6A8885A308D3L;
  private long low = 0x13198A2E03707344L;

  Digest add(long word) {
    high = mix(high ^ word, 0xBF58476D1CE4E5B9L, 0x94D049BB133111EBL);
    low = mix(low + word, 0xFF51AFD7ED558CCDL, 0xC4CEB9FE1A85EC53L);
    return this;
  }

  /** The length comes first, so that no text can pass for the start of another. */
  Digest add(String text) {
    add(text.length());
    long word = 0;
    for (int i = 0; i < text.length(); i++) {
      word = word << 16 | text.charAt(i);
      if (i % 4 == 3 || i == text.length() - 1) {
        add(word);
        word = 0;
      }
    }
    return this;
  }

  Digest add(Digest other) {
    return add(other.high).add(other.low);
  }

  /** Forgets what it has seen, and goes on from where the other one is. */
  Digest resume(Digest other) {
    high = other.high;
    low = other.low;
    return this;
  }

  /** Takes in one member of a set: the order of these calls does not count. */
  void include(Digest member) {
    high += member.high;
    low += member.low;
  }

  String toHex() {
    return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
  }

  private static long mix(long state, long first, long second) {
    long bits = state + 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 30)) * first;
    bits = (bits ^ (bits >>> 27)) * second;
    return bits ^ (bits >>> 31);
  }
}
