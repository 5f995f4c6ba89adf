package dev.orrery.fuzz;

import java.util.List;

/** Reads the fuzzer's bytes as a row of choices. Past their end, each choice is the first. */
final class Choices {
  private final byte[] bytes;
  private int next;

  Choices(byte[] bytes) {
    this.bytes = bytes;
  }

  boolean hasMore() {
    return next < bytes.length;
  }

  int below(int bound) {
    int choice = 0;
    for (int range = 1; range < bound && hasMore(); range <<= Byte.SIZE) {
      choice = choice << Byte.SIZE | Byte.toUnsignedInt(bytes[next++]);
    }
    return choice % bound;
  }

  <T> T of(List<T> options) {
    return options.get(below(options.size()));
  }
}
