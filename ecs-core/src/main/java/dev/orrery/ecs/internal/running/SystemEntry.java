package dev.orrery.ecs.internal.running;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Tick;
import dev.orrery.ecs.internal.threads.SystemAccess;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One system in a schedule: its code, its terms, and how its runs went. */
public final class SystemEntry {
  public final String name;
  public Consumer<Tick> body;
  public Predicate<Tick> condition = tick -> true;
  public boolean enabled = true;

  /** It runs in the ticks whose number is a multiple of this. */
  public long period = 1;

  /** Null for a system that has declared nothing, and so runs alone. */
  public @Nullable SystemAccess access;

  /** The public object that users know this system by, once there is one. */
  public @Nullable Object facade;

  public long runs;
  public long totalNanos;

  // The commands that its last run skipped, and why the last of them was.
  public long skipped;
  public @Nullable String lastSkip;

  /** The systems that must run before this one. */
  final Set<SystemEntry> predecessors = new HashSet<>();

  /** How long a declared system's code last took. */
  long lastNanos;

  SystemEntry(String name, Consumer<Tick> body) {
    this.name = name;
    this.body = body;
  }

  boolean isDue(Tick tick) {
    return tick.number() % period == 0 && condition.test(tick);
  }

  /** Whether it must wait for an earlier system. Both are declared. */
  boolean mustFollow(SystemEntry earlier) {
    return predecessors.contains(earlier)
        || requireNonNull(earlier.access).conflictsWith(requireNonNull(access));
  }

  void countRun(long nanos, long skippedCommands, @Nullable String reason) {
    runs++;
    totalNanos += nanos;
    skipped = skippedCommands;
    lastSkip = skipped > 0 ? reason : null;
  }
}
