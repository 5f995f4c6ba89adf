package dev.orrery.ecs;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one way by which components are spawned, set and removed. It decides whether a write happens
 * now or as a command, and runs the checks and hooks of modules around it.
 */
final class Writer {
  private final Engine engine;
  private final Storage storage;
  private final Commands commands;
  private final int maxEntities;

  Writer(Engine engine, Storage storage, Commands commands, int maxEntities) {
    this.engine = engine;
    this.storage = storage;
    this.commands = commands;
    this.maxEntities = maxEntities;
  }

  /** Spawns equal entities and returns the id of the first; the others follow it. */
  long spawn(int count, @Nullable String key, List<Write> writes) {
    checkRoom(count);
    if (commands.isDeferring()) {
      engine.schema.commit(writes);
      long first = storage.takeIds(count);
      commands.addSpawn(
          first, count, () -> guarded(writes, () -> place(first, count, key, writes)));
      for (Write write : writes) {
        if (write.definition.hooks != null) {
          write.definition.hooks.expect(first, write, commands);
        }
      }
      return first;
    }
    checkKeyIsFree(key);
    long first = storage.nextId();
    guarded(
        writes,
        () -> {
          engine.schema.commit(writes);
          place(storage.takeIds(count), count, key, writes);
        });
    return first;
  }

  /** Gives rows to entities whose ids are taken. */
  void place(long first, int count, @Nullable String key, List<Write> writes) {
    checkKeyIsFree(key);
    if (!isHooked(writes)) {
      storage.insert(first, count, key, writes);
      return;
    }
    for (long id = first; id < first + count; id++) {
      List<Hooks.Passage> passages = Hooks.admit(engine, id, writes, true);
      storage.insert(id, 1, key, writes);
      engine.worklist.complete(passages);
    }
  }

  void write(long id, List<Write> writes) {
    if (!mustWait(id, writes)) {
      apply(id, writes);
      return;
    }
    engine.guard.checkCommands();
    engine.schema.commit(writes);
    writeLater(id, writes, () -> apply(id, writes));
  }

  /** Queues a command that writes these components, and keeps update loops from overtaking it. */
  void writeLater(long id, List<Write> writes, Runnable command) {
    commands.add(id, command);
    for (Write write : writes) {
      Column column = engine.column(id, write.definition);
      if (column != null) {
        column.await(rowOf(id), commands);
      }
    }
  }

  /** Queues a command that may write any component of the entity. */
  void workLater(long id, Runnable command) {
    commands.add(id, command);
    if (storage.contains(id)) {
      Lane lane = engine.guard.lane();
      for (Column column : storage.tables.at(storage.locations.get(id)).columns) {
        // Any other column is never updated here, and may be in the hands of another thread.
        if (lane == null || lane.mayWrite(column.definition.folded)) {
          column.await(rowOf(id), commands);
        }
      }
    }
  }

  /**
   * The result of an update loop. It waits only behind a command that may write the same value, and
   * never brings back a component that is being removed.
   */
  void update(Column column, int row, Write write) {
    long id = column.table.ids[row];
    List<Write> writes = List.of(write);
    if (!column.isAwaiting(row) && !mayWrite(write)) {
      apply(id, writes);
      return;
    }
    engine.guard.checkCommands();
    commands.add(
        id,
        () -> {
          if (engine.column(id, write.definition) != null) {
            apply(id, writes);
          }
        });
  }

  private int rowOf(long id) {
    return Locations.row(storage.locations.get(id));
  }

  private static boolean mayWrite(Write write) {
    return write.definition.hooks != null && write.definition.hooks.mayWrite();
  }

  private boolean mustWait(long id, List<Write> writes) {
    if (!commands.isDeferring()) {
      return false;
    }
    if (commands.hasPending(id) || !storage.contains(id)) {
      return true;
    }
    for (Write write : writes) {
      boolean held = engine.column(id, write.definition) != null;
      if (held == write.isRemoval() || mayWrite(write)) {
        return true;
      }
    }
    return false;
  }

  private void apply(long id, List<Write> writes) {
    apply(id, writes, false);
  }

  /** The second step of a spawn: the entity is there, and now gets its components. */
  void fill(long id, List<Write> writes) {
    apply(id, writes, true);
  }

  private void apply(long id, List<Write> writes, boolean spawning) {
    if (!storage.contains(id)) {
      throw engine.dead(
          "write " + (writes.size() == 1 ? writes.get(0).definition.name + " of" : "to"), id);
    }
    guarded(
        writes,
        () -> {
          engine.schema.commit(writes);
          List<Hooks.Passage> passages = Hooks.admit(engine, id, writes, spawning);
          storage.write(id, writes);
          engine.worklist.complete(passages);
        });
  }

  /** A module may refuse a write, or fail in its hook, after the write has begun. */
  private void guarded(List<Write> writes, Runnable work) {
    if (isHooked(writes)) {
      engine.allOrNothing(work);
    } else {
      work.run();
    }
  }

  static boolean isHooked(List<Write> writes) {
    for (Write write : writes) {
      if (write.definition.hooks != null) {
        return true;
      }
    }
    return false;
  }

  void checkRoom(long more) {
    if (more > maxEntities - commands.unborn - storage.locations.size()) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "Cannot spawn %d more: a world may have %d entities, and this one has %d."
              .formatted(more, maxEntities, storage.locations.size() + commands.unborn));
    }
  }

  private void checkKeyIsFree(@Nullable String key) {
    long holder = key == null ? 0 : storage.keys.idOf(key);
    if (holder != 0) {
      throw WorldException.conflict(
          "Cannot spawn '%s': entity %d has that key. Use another key, or change that entity."
              .formatted(key, holder));
    }
  }
}
