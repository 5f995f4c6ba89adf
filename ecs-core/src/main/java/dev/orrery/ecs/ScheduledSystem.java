package dev.orrery.ecs;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A system's place in a world. All changes to it are made between ticks. */
public final class ScheduledSystem implements Registration {
  /** The systems that must run before this one. */
  final Set<ScheduledSystem> predecessors = new HashSet<>();

  private final Schedule schedule;
  private final String name;
  private Consumer<Tick> body;
  private Predicate<Tick> condition = tick -> true;
  private boolean enabled = true;
  private long runs;
  private long totalNanos;
  private long skipped;
  private @Nullable String lastSkip;

  ScheduledSystem(Schedule schedule, String name, Consumer<Tick> body) {
    this.schedule = schedule;
    this.name = name;
    this.body = body;
  }

  /** Moves it, if need be, to run before a system that is already there. */
  public ScheduledSystem before(String other) {
    schedule.order(this, schedule.get(other), true);
    return this;
  }

  /** Moves it, if need be, to run after a system that is already there. */
  public ScheduledSystem after(String other) {
    schedule.order(schedule.get(other), this, false);
    return this;
  }

  /** Runs it only in ticks that pass this test, which takes the place of any earlier one. */
  public ScheduledSystem runIf(Predicate<Tick> condition) {
    schedule.checkChangeable(this);
    this.condition = condition;
    return this;
  }

  /** Gives it other code. Its place and its run condition stay. */
  public ScheduledSystem replace(Consumer<Tick> body) {
    schedule.checkChangeable(this);
    this.body = body;
    return this;
  }

  /** Switches it on or off. */
  public void setEnabled(boolean enabled) {
    schedule.checkChangeable(this);
    this.enabled = enabled;
  }

  /** Whether it is switched on. */
  public boolean isEnabled() {
    return enabled;
  }

  /** Its name, which is unique in its world. */
  public String getName() {
    return name;
  }

  /** How often it has run. */
  public long getRuns() {
    return runs;
  }

  /** The wall-clock time of all its runs, their commands included. */
  public long getTotalNanos() {
    return totalNanos;
  }

  /** How many commands of its last run were skipped. */
  public long getSkipped() {
    return skipped;
  }

  /** Why the last of those was skipped; null if none was. */
  public @Nullable String getLastSkip() {
    return lastSkip;
  }

  @Override
  public void close() {
    schedule.remove(this);
  }

  void runIn(Tick tick, Commands commands) {
    if (!enabled || !condition.test(tick)) {
      return;
    }
    long skippedBefore = commands.skipped;
    long start = System.nanoTime();
    try {
      commands.runSystem(() -> body.accept(tick));
    } finally {
      runs++;
      totalNanos += System.nanoTime() - start;
      skipped = commands.skipped - skippedBefore;
      lastSkip = skipped > 0 ? commands.lastSkip : null;
    }
  }
}
