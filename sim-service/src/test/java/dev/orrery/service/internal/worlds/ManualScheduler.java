package dev.orrery.service.internal.worlds;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/** A scheduler whose clock and turns a test advances by hand. */
final class ManualScheduler implements Scheduler {
  private record Alarm(long nanos, Runnable task) {}

  final Queue<Runnable> turns = new ArrayDeque<>();
  private final List<Alarm> alarms = new ArrayList<>();

  // Only differences of System.nanoTime() mean anything, so this clock overflows at once.
  private long now = Long.MAX_VALUE - 1000;

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public void execute(Runnable turn) {
    turns.add(turn);
  }

  @Override
  public Runnable wakeAt(long nanos, Runnable task) {
    Alarm alarm = new Alarm(nanos, task);
    alarms.add(alarm);
    return () -> alarms.remove(alarm);
  }

  boolean isQuiet() {
    return turns.isEmpty() && alarms.isEmpty();
  }

  /** Moves the clock, and rings the alarms that are due. */
  void pass(long millis) {
    now += TimeUnit.MILLISECONDS.toNanos(millis);
    List<Alarm> due = alarms.stream().filter(alarm -> now - alarm.nanos >= 0).toList();
    alarms.removeAll(due);
    due.forEach(alarm -> alarm.task.run());
  }

  void runTurn() {
    turns.remove().run();
  }

  void runAll() {
    for (int i = 0; !turns.isEmpty(); i++) {
      assertThat(i).as("turns without rest").isLessThan(10_000);
      runTurn();
    }
  }
}
