package dev.orrery.ecs.internal.running;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.Tick;
import dev.orrery.ecs.internal.changes.BlockCopy;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.threads.WorkerPool;
import dev.orrery.ecs.internal.writes.CommandApplier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of declared systems that follow each other and do not conflict, with the outcome of
 * running them in order. Only the last may have commands, since later systems must see those.
 *
 * <p>Side by side, each copies what it may write. If one fails, those after it are taken back.
 */
final class SystemBatch {
  /** One system's share. */
  private final class Member {
    final SystemEntry system;
    final ParallelScope scope;
    final List<BlockCopy> copies = new ArrayList<>(0);
    List<Column> toCopy = List.of();
    boolean ran;
    long nanos;
    @Nullable Throwable thrown;

    Member(SystemEntry system) {
      this.system = system;
      this.scope = ParallelScope.ofSystem(guard, requireNonNull(system.access));
    }

    boolean run(Clock clock) {
      Tick tick = clock.tickOf(system, guard);
      ParallelScope before = guard.switchTo(scope);
      try {
        toCopy.forEach(column -> copies.add(new BlockCopy(column, 0, column.table.size)));
        ran = system.isDue(tick);
        if (ran) {
          long start = System.nanoTime();
          try {
            system.body.accept(tick);
          } finally {
            nanos = System.nanoTime() - start;
          }
        }
      } catch (Throwable failure) { // Kotlin throws checked exceptions unannounced.
        thrown = failure;
      } finally {
        guard.switchTo(before);
      }
      return thrown == null;
    }
  }

  private final ThreadGuard guard;
  private final WorkerPool pool;
  private final Storage storage;
  private final CommandApplier commands;
  private final ChangeFilters filters;
  private final List<Member> members = new ArrayList<>(2);

  /** How many of the members one thread would have run. */
  private int standing;

  private long mergedAt;

  SystemBatch(
      ThreadGuard guard,
      WorkerPool pool,
      Storage storage,
      CommandApplier commands,
      ChangeFilters filters,
      List<SystemEntry> systems) {
    this.filters = filters;
    this.guard = guard;
    this.pool = pool;
    this.storage = storage;
    this.commands = commands;
    for (SystemEntry system : systems) {
      if (system.enabled) {
        members.add(new Member(system));
      }
    }
  }

  /** What the member at an index must copy. Nothing that the first writes is ever taken back. */
  static List<Column> columnsToCopy(Storage storage, SystemEntry system, int index) {
    return storage.tables.all.stream()
        .filter(table -> table.size > 0)
        .flatMap(table -> Arrays.stream(table.columns(requireNonNull(system.access).writes())))
        .filter(column -> index > 0 || column.isTracked())
        .toList();
  }

  /** Runs the systems, and returns the failure of the first that failed. */
  @Nullable SystemFailedException run(Clock clock) {
    long skippedBefore = commands.skipped;
    Throwable thrown = null;
    try {
      commands.inSystem(() -> runAndMerge(clock));
    } catch (Throwable failure) {
      thrown = failure;
    }
    Member last = members.get(Math.max(0, standing - 1));
    for (Member member : members.subList(0, standing)) {
      if (member.ran) {
        member.system.lastNanos = member.nanos;
        member.system.countRun(
            member.nanos + (member == last ? System.nanoTime() - mergedAt : 0),
            member == last ? commands.skipped - skippedBefore : 0,
            commands.lastSkip);
      }
    }
    return thrown == null
        ? null
        : SystemFailedException.threw("System", last.system.name, clock.tick, thrown);
  }

  private void runAndMerge(Clock clock) {
    members.forEach(member -> filters.begin(member.system));
    long nextId = storage.nextId();
    if (members.size() == 1) {
      members.get(0).run(clock);
    } else {
      for (int i = 0; i < members.size(); i++) {
        members.get(i).toCopy = columnsToCopy(storage, members.get(i).system, i);
      }
      pool.share(0, members.size(), (thread, i) -> members.get(i).run(clock));
    }
    mergedAt = System.nanoTime();
    try {
      for (Member member : members) {
        standing++;
        member.scope.replay();
        if (member.thrown != null) {
          throw WorkerPool.rethrow(member.thrown);
        }
      }
    } finally {
      if (standing < members.size()) {
        copiesOf(standing, members.size()).forEach(BlockCopy::restore);
        storage.resumeAt(nextId);
      }
      BlockCopy.reportAll(copiesOf(0, standing));
      for (int i = 0; i < members.size(); i++) {
        filters.end(members.get(i).system, i < standing && members.get(i).ran);
      }
    }
  }

  private List<BlockCopy> copiesOf(int firstMember, int end) {
    List<BlockCopy> copies = new ArrayList<>(0);
    members.subList(firstMember, end).forEach(member -> copies.addAll(member.copies));
    return copies;
  }
}
