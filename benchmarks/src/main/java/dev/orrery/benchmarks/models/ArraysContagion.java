package dev.orrery.benchmarks.models;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Contagion on plain arrays. The contacts of all people lie in one array, without repeats. */
final class ArraysContagion implements Run {
  private static final int CONTACTS = 4;
  private static final double SPREAD = 0.1;
  private static final double RECOVERY = 0.1;

  private final SplittableRandom random;
  private final int[] starts;
  private final int[] contacts;
  private boolean[] infected;
  private boolean[] next;

  ArraysContagion(int count, int seed) {
    random = new SplittableRandom(seed);
    starts = new int[count + 1];
    contacts = new int[CONTACTS * count];
    infected = new boolean[count];
    next = new boolean[count];
    for (int person = 0; person < count; person++) {
      infected[person] = random.nextDouble() < 0.1;
      starts[person + 1] = starts[person];
      for (int i = 0; i < CONTACTS; i++) {
        relate(person, random.nextInt(count));
      }
    }
  }

  private void relate(int person, int other) {
    for (int at = starts[person]; at < starts[person + 1]; at++) {
      if (contacts[at] == other) {
        return;
      }
    }
    contacts[starts[person + 1]++] = other;
  }

  @Override
  public void step() {
    boolean[] now = infected;
    for (int person = 0; person < now.length; person++) {
      next[person] = now[person] ? random.nextDouble() >= RECOVERY : catches(person);
    }
    infected = next;
    next = now;
  }

  private boolean catches(int person) {
    for (int at = starts[person]; at < starts[person + 1]; at++) {
      if (infected[contacts[at]] && random.nextDouble() < SPREAD) {
        return true;
      }
    }
    return false;
  }

  @Override
  public List<Agent> agents() {
    return IntStream.range(0, infected.length)
        .mapToObj(i -> Agent.of(infected[i] ? 1 : 0))
        .toList();
  }
}
