package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A system's place in a world. All changes to it are made between ticks. */
public final class ScheduledSystem implements Registration {
  /** The systems that must run before this one. */
  final Set<ScheduledSystem> predecessors = new HashSet<>();

  /** Null for a system that has declared nothing, and so runs alone. */
  @Nullable Access access;

  /** How long a declared system's code last took. */
  long lastNanos;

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

  /**
   * Declares components whose values it reads. Systems that have declared their access and follow
   * each other run side by side, unless one writes what another uses or is ordered after it. The
   * outcome is that of running them in order, even if one throws.
   *
   * <p>A declared system and its run condition are held to what was declared, on any number of
   * threads. Without declaring it, they may filter by any component, read resources and emit. They
   * may not write resources, write at once, or search a space over a component that they write.
   */
  public ScheduledSystem reads(Class<?>... components) {
    return declare(declared().andReads(schedule.namesOf(components)));
  }

  /** Declares components whose values it reads; see {@link #reads(Class...)}. */
  public ScheduledSystem reads(String... components) {
    return declare(declared().andReads(List.of(components)));
  }

  /** Declares components that it reads and writes; see {@link #reads(Class...)}. */
  public ScheduledSystem writes(Class<?>... components) {
    return declare(declared().andWrites(schedule.namesOf(components)));
  }

  /** Declares components that it reads and writes; see {@link #reads(Class...)}. */
  public ScheduledSystem writes(String... components) {
    return declare(declared().andWrites(List.of(components)));
  }

  /**
   * Declares that it despawns or defers, or spawns with, adds or removes components that it {@link
   * #writes(Class...) writes}. Later systems must see that, so they wait for it.
   */
  public ScheduledSystem commands() {
    return declare(declared().andCommands());
  }

  private Access declared() {
    schedule.checkChangeable(this);
    return access == null ? Access.none(name) : access;
  }

  private ScheduledSystem declare(Access more) {
    access = more;
    return this;
  }

  /** Gives it other code. Its place, its run condition and its declared access stay. */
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
  public long getLastSkipCount() {
    return skipped;
  }

  /** Why the last of those was skipped; null if none was. */
  public @Nullable String getLastSkipReason() {
    return lastSkip;
  }

  @Override
  public void close() {
    schedule.remove(this);
  }

  /** Whether it must wait for an earlier system. Both are declared. */
  boolean mustFollow(ScheduledSystem earlier) {
    return predecessors.contains(earlier)
        || requireNonNull(earlier.access).conflictsWith(requireNonNull(access));
  }

  boolean isDue(Tick tick) {
    return condition.test(tick);
  }

  void runBody(Tick tick) {
    body.accept(tick);
  }

  void runAlone(Tick tick, Commands commands) {
    if (!isDue(tick)) {
      return;
    }
    long skippedBefore = commands.skipped;
    long start = System.nanoTime();
    try {
      commands.runSystem(() -> runBody(tick));
    } finally {
      count(System.nanoTime() - start, commands.skipped - skippedBefore, commands.lastSkip);
    }
  }

  void count(long nanos, long skippedCommands, @Nullable String reason) {
    runs++;
    totalNanos += nanos;
    skipped = skippedCommands;
    lastSkip = skipped > 0 ? reason : null;
  }
}
