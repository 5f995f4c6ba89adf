package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of declared systems that follow each other and do not conflict, with the outcome of
 * running them in order. Only the last may have commands, since later systems must see those.
 *
 * <p>Side by side, each backs up what it may write. If one fails, those after it are taken back.
 */
final class Batch {
  /** About how fast memory is copied. */
  private static final int BYTES_PER_NANO = 4;

  /** One system's share. */
  private final class Member {
    final ScheduledSystem system;
    final Lane lane;
    final List<Backup> backups = new ArrayList<>(0);
    List<Column> toBackUp = List.of();
    boolean ran;
    long nanos;
    @Nullable Throwable thrown;

    Member(ScheduledSystem system) {
      this.system = system;
      this.lane = Lane.ofSystem(engine.guard, requireNonNull(system.access));
    }

    boolean run(Tick tick) {
      Lane before = engine.guard.switchTo(lane);
      try {
        toBackUp.forEach(column -> backups.add(new Backup(column, 0, column.table.size)));
        ran = system.isDue(tick);
        if (ran) {
          long start = System.nanoTime();
          try {
            system.runBody(tick);
          } finally {
            nanos = System.nanoTime() - start;
          }
        }
      } catch (Throwable failure) { // Kotlin throws checked exceptions unannounced.
        thrown = failure;
      } finally {
        engine.guard.switchTo(before);
      }
      return thrown == null;
    }
  }

  private final Engine engine;
  private final List<Member> members = new ArrayList<>(2);

  /** How many of the members one thread would have run. */
  private int standing;

  private long mergedAt;

  Batch(Engine engine, List<ScheduledSystem> systems) {
    this.engine = engine;
    for (ScheduledSystem system : systems) {
      if (system.isEnabled()) {
        members.add(new Member(system));
      }
    }
  }

  /** The index after the last system that should run with this one, which is declared and on. */
  static int end(Engine engine, List<ScheduledSystem> systems, int first) {
    if (engine.crew.threads == 1 || !(engine.crew.eager || mayPay(systems, first))) {
      return first + 1;
    }
    List<ScheduledSystem> chosen = new ArrayList<>();
    int end = first;
    for (; end < systems.size(); end++) {
      ScheduledSystem next = systems.get(end);
      if (next.isEnabled()) {
        if (!isShareable(engine, next) || chosen.stream().anyMatch(next::mustFollow)) {
          break;
        }
        chosen.add(next);
      }
    }
    return chosen.size() > 1 && (engine.crew.eager || pays(engine, chosen)) ? end : first + 1;
  }

  private static boolean mayPay(List<ScheduledSystem> systems, int first) {
    long nanos = 0;
    for (int i = first; i < systems.size() && systems.get(i).access != null; i++) {
      nanos += systems.get(i).lastNanos;
    }
    return nanos >= Crew.WORTHWHILE_NANOS;
  }

  /** A module's checks and a change of the schema both need the world to themselves. */
  private static boolean isShareable(Engine engine, ScheduledSystem system) {
    if (system.access == null) {
      return false;
    }
    for (String name : system.access.writes()) {
      Definition definition = engine.schema.find(name);
      if (definition == null
          || definition.hooks != null
          || (!definition.declared && definition.type.kind == Type.Kind.STRUCT)) {
        return false;
      }
    }
    return true;
  }

  private static boolean pays(Engine engine, List<ScheduledSystem> systems) {
    long sum = 0;
    long longest = 0;
    for (int i = 0; i < systems.size(); i++) {
      long nanos = systems.get(i).lastNanos;
      sum += nanos;
      for (Column column : toBackUp(writtenBy(engine, systems.get(i)), i)) {
        nanos += (long) column.table.size * column.arrays.length * Long.BYTES / BYTES_PER_NANO;
      }
      longest = Math.max(longest, nanos);
    }
    return sum - longest >= Crew.WORTHWHILE_NANOS;
  }

  private static List<Column> writtenBy(Engine engine, ScheduledSystem system) {
    List<Column> columns = new ArrayList<>();
    for (Table table : engine.storage.tables.all) {
      if (table.size > 0) {
        columns.addAll(table.columnsAmong(requireNonNull(system.access).writes()));
      }
    }
    return columns;
  }

  /** Nothing that the first system writes is ever taken back. */
  private static List<Column> toBackUp(List<Column> written, int index) {
    return index > 0 ? written : written.stream().filter(Column::isTracked).toList();
  }

  /** Runs the systems, and returns the failure of the first that failed. */
  @Nullable SystemFailedException run(Tick tick) {
    long skippedBefore = engine.commands.skipped;
    Throwable thrown = null;
    try {
      engine.commands.runSystem(() -> runAndMerge(tick));
    } catch (Throwable failure) {
      thrown = failure;
    }
    Member last = members.get(Math.max(0, standing - 1));
    for (Member member : members.subList(0, standing)) {
      if (member.ran) {
        member.system.lastNanos = member.nanos;
        member.system.count(
            member.nanos + (member == last ? System.nanoTime() - mergedAt : 0),
            member == last ? engine.commands.skipped - skippedBefore : 0,
            engine.commands.lastSkip);
      }
    }
    return thrown == null
        ? null
        : SystemFailedException.threw("System", last.system.getName(), tick.number(), thrown);
  }

  private void runAndMerge(Tick tick) {
    long nextId = engine.storage.nextId();
    if (members.size() == 1) {
      members.get(0).run(tick);
    } else {
      runSideBySide(tick);
    }
    mergedAt = System.nanoTime();
    try {
      for (Member member : members) {
        standing++;
        member.lane.replay();
        if (member.thrown != null) {
          throw Split.rethrow(member.thrown);
        }
      }
    } finally {
      if (standing < members.size()) {
        members.subList(standing, members.size()).forEach(m -> m.backups.forEach(Backup::restore));
        engine.storage.resumeAt(nextId);
      }
      if (members.size() > 1) {
        announce();
      }
    }
  }

  private void runSideBySide(Tick tick) {
    List<Column> all = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      List<Column> written = writtenBy(engine, members.get(i).system);
      members.get(i).toBackUp = toBackUp(written, i);
      all.addAll(written);
    }
    Blackout blackout = new Blackout(all);
    try {
      engine.crew.share(0, members.size(), (thread, i) -> members.get(i).run(tick));
    } finally {
      blackout.end();
    }
  }

  private void announce() {
    Map<Table, List<Backup>> byTable = new LinkedHashMap<>();
    for (Member member : members.subList(0, standing)) {
      for (Backup backup : member.backups) {
        byTable.computeIfAbsent(backup.column.table, table -> new ArrayList<>()).add(backup);
      }
    }
    byTable.values().forEach(Backup::announce);
  }
}
