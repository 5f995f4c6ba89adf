package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.Tick;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.threads.WorkerPool;
import dev.orrery.ecs.internal.writes.CommandApplier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the systems of a tick in order, and declared ones side by side where that pays. */
public final class SystemRunner {
  /** About how fast memory is copied. */
  private static final int BYTES_PER_NANO = 4;

  private final ThreadGuard guard;
  private final WorkerPool pool;
  private final Storage storage;
  private final Schema schema;
  private final CommandApplier commands;
  private final Schedule schedule;
  private final Clock clock;
  private final ChangeFilters filters;

  public SystemRunner(
      ThreadGuard guard,
      WorkerPool pool,
      Storage storage,
      Schema schema,
      CommandApplier commands,
      Schedule schedule,
      Clock clock,
      ChangeFilters filters) {
    this.clock = clock;
    this.filters = filters;
    this.guard = guard;
    this.pool = pool;
    this.storage = storage;
    this.schema = schema;
    this.commands = commands;
    this.schedule = schedule;
  }

  /** Runs the systems, and returns the failure that ended the tick early, if any did. */
  @Nullable SystemFailedException runAll() {
    List<SystemEntry> systems = schedule.all();
    filters.keepOnly(systems);
    SystemFailedException failure = schedule.unmetOrder(clock.tick);
    for (int next = 0; failure == null && next < systems.size(); ) {
      int first = next++;
      SystemEntry system = systems.get(first);
      if (system.enabled && system.access == null) {
        failure = runAlone(system);
        clock.afterWriter.accept(system.name);
      } else if (system.enabled) {
        next = endOfBatch(systems, first);
        failure =
            new SystemBatch(guard, pool, storage, commands, filters, systems.subList(first, next))
                .run(clock);
        clock.afterWriter.accept(system.name);
      }
    }
    return failure;
  }

  private @Nullable SystemFailedException runAlone(SystemEntry system) {
    Tick tick = clock.tickOf(system, guard);
    filters.begin(system);
    try {
      if (system.isDue(tick)) {
        runAndCount(system, tick);
      }
      return null;
    } catch (Throwable thrown) {
      // Kotlin throws checked exceptions unannounced.
      return SystemFailedException.threw("System", system.name, tick.number(), thrown);
    } finally {
      filters.end(system, false);
    }
  }

  private void runAndCount(SystemEntry system, Tick tick) {
    long skippedBefore = commands.skipped;
    long start = System.nanoTime();
    try {
      commands.inSystem(
          () -> {
            try {
              system.body.accept(tick);
            } finally {
              filters.end(system, true);
            }
          });
    } finally {
      system.countRun(
          System.nanoTime() - start, commands.skipped - skippedBefore, commands.lastSkip);
    }
  }

  /** The index after the last system that should run with this one, which is declared and on. */
  private int endOfBatch(List<SystemEntry> systems, int first) {
    if (pool.threads == 1 || !(pool.eager || mayPay(systems, first))) {
      return first + 1;
    }
    List<SystemEntry> chosen = new ArrayList<>();
    int end = first;
    for (; end < systems.size(); end++) {
      SystemEntry next = systems.get(end);
      if (next.enabled) {
        if (!isShareable(next) || chosen.stream().anyMatch(next::mustFollow)) {
          break;
        }
        chosen.add(next);
      }
    }
    return chosen.size() > 1 && (pool.eager || pays(chosen)) ? end : first + 1;
  }

  private static boolean mayPay(List<SystemEntry> systems, int first) {
    long nanos = 0;
    for (int i = first; i < systems.size() && systems.get(i).access != null; i++) {
      nanos += systems.get(i).lastNanos;
    }
    return nanos >= WorkerPool.WORTHWHILE_NANOS;
  }

  /** A module's checks and a change of the schema both need the world to themselves. */
  private boolean isShareable(SystemEntry system) {
    if (system.access == null) {
      return false;
    }
    for (String name : system.access.writes()) {
      Definition definition = schema.find(name);
      if (definition == null
          || definition.guarded
          || (!definition.declared && definition.type.kind == Type.Kind.STRUCT)) {
        return false;
      }
    }
    return true;
  }

  private boolean pays(List<SystemEntry> systems) {
    long sum = 0;
    long longest = 0;
    for (int i = 0; i < systems.size(); i++) {
      long nanos = systems.get(i).lastNanos;
      sum += nanos;
      for (Column column : SystemBatch.columnsToCopy(storage, systems.get(i), i)) {
        nanos += (long) column.table.size * column.arrays.length * Long.BYTES / BYTES_PER_NANO;
      }
      longest = Math.max(longest, nanos);
    }
    return sum - longest >= WorkerPool.WORTHWHILE_NANOS;
  }
}
