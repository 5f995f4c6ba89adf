package dev.orrery.benchmarks;

import dev.orrery.benchmarks.library.Contender;
import java.util.function.Consumer;

/** An order-free digest of entities. */
final class Tally implements Contender.Census {
  private long entities;
  private long digest;

  @Override
  public void count(double x, double y, int health, int tags) {
    long mixed = Double.doubleToLongBits(x);
    for (long part : new long[] {Double.doubleToLongBits(y), health, tags}) {
      mixed = (mixed ^ (mixed >>> 29)) * 0x9E3779B97F4A7C15L + part;
    }
    entities++;
    digest += (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
  }

  /** Fails the run unless a survey shows the same entities as were counted here. */
  void expectFrom(Consumer<Contender.Census> survey, long steps) {
    Tally found = new Tally();
    survey.accept(found);
    if (found.entities != entities || found.digest != digest) {
      throw new IllegalStateException(
          "After %d steps the %d entities are not the %d that there should be."
              .formatted(steps, found.entities, entities));
    }
  }
}
