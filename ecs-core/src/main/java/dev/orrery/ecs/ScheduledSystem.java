package dev.orrery.ecs;

import dev.orrery.ecs.internal.running.Schedule;
import dev.orrery.ecs.internal.running.SystemEntry;
import dev.orrery.ecs.internal.threads.SystemAccess;
import dev.orrery.ecs.internal.writes.ComponentHandles;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A system's place in a world. All changes to it are made between ticks. */
public final class ScheduledSystem implements Registration {
  private final SystemEntry entry;
  private final Schedule schedule;
  private final ComponentHandles handles;

  private ScheduledSystem(SystemEntry entry, Schedule schedule, ComponentHandles handles) {
    this.entry = entry;
    this.schedule = schedule;
    this.handles = handles;
  }

  /** The one object that stands for a system. */
  static ScheduledSystem of(SystemEntry entry, Schedule schedule, ComponentHandles handles) {
    if (entry.facade == null) {
      entry.facade = new ScheduledSystem(entry, schedule, handles);
    }
    return (ScheduledSystem) entry.facade;
  }

  /**
   * Moves it, if need be, to run before another system. That one may be added later, and until it
   * is, ticks fail.
   */
  public ScheduledSystem before(String other) {
    schedule.order(entry, other, true);
    return this;
  }

  /**
   * Moves it, if need be, to run after another system. That one may be added later, and until it
   * is, ticks fail.
   */
  public ScheduledSystem after(String other) {
    schedule.order(entry, other, false);
    return this;
  }

  /** Runs it only in the ticks whose number is a multiple of this one. */
  public ScheduledSystem every(long ticks) {
    schedule.checkChangeable(entry);
    if (ticks < 1) {
      throw WorldException.invalid(
          "Cannot run '%s' every %d ticks: give 1 or more.".formatted(entry.name, ticks));
    }
    entry.period = ticks;
    return this;
  }

  /** Runs it only in ticks that pass this test, which takes the place of any earlier one. */
  public ScheduledSystem runIf(Predicate<Tick> condition) {
    schedule.checkChangeable(entry);
    entry.condition = condition;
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
    return declare(declared().andReads(handles.namesOf(components)));
  }

  /** Declares components whose values it reads; see {@link #reads(Class...)}. */
  public ScheduledSystem reads(String... components) {
    return declare(declared().andReads(List.of(components)));
  }

  /** Declares components that it reads and writes; see {@link #reads(Class...)}. */
  public ScheduledSystem writes(Class<?>... components) {
    return declare(declared().andWrites(handles.namesOf(components)));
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

  private SystemAccess declared() {
    schedule.checkChangeable(entry);
    return entry.access == null ? SystemAccess.none(entry.name) : entry.access;
  }

  private ScheduledSystem declare(SystemAccess more) {
    entry.access = more;
    return this;
  }

  /** Gives it other code. Its place, its run condition and its declared access stay. */
  public ScheduledSystem replace(Consumer<Tick> body) {
    schedule.checkChangeable(entry);
    entry.body = body;
    return this;
  }

  /** Switches it on or off. */
  public void setEnabled(boolean enabled) {
    schedule.checkChangeable(entry);
    entry.enabled = enabled;
  }

  /** Whether it is switched on. */
  public boolean isEnabled() {
    return entry.enabled;
  }

  /** Its name, which is unique in its world. */
  public String getName() {
    return entry.name;
  }

  /** How often it has run. */
  public long getRuns() {
    return entry.runs;
  }

  /** The wall-clock time of all its runs, their commands included. */
  public long getTotalNanos() {
    return entry.totalNanos;
  }

  /** How many commands of its last run were skipped. */
  public long getLastSkipCount() {
    return entry.skipped;
  }

  /** Why the last of those was skipped; null if none was. */
  public @Nullable String getLastSkipReason() {
    return entry.lastSkip;
  }

  @Override
  public void close() {
    schedule.remove(entry);
  }
}
