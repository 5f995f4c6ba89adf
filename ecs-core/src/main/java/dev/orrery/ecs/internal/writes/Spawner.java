package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Gives new entities their ids, and spawns them now or, in a system or an open query, later. */
public final class Spawner {
  private final Storage storage;
  private final Schema schema;
  private final Bundles bundles;
  private final Transactions transactions;
  private final CommandApplier commands;
  private final PendingCommands pending;
  private final TableWriter tableWriter;
  private final int maxEntities;

  public Spawner(
      Storage storage,
      Schema schema,
      Bundles bundles,
      Transactions transactions,
      CommandApplier commands,
      int maxEntities) {
    this.storage = storage;
    this.schema = schema;
    this.bundles = bundles;
    this.transactions = transactions;
    this.commands = commands;
    this.pending = commands.pending;
    this.tableWriter = commands.tableWriter;
    this.maxEntities = maxEntities;
  }

  /**
   * Gives the place for the values of one new entity. Nothing changes until {@link #finish}, so
   * storing them may still fail.
   */
  Destination begin(Bundle bundle) {
    checkRoom(1);
    // A table is made only by a spawn that succeeds.
    if (commands.isDeferring() || bundle.guarded || bundle.spawnPlan == null) {
      return bundle.at(bundle.size);
    }
    WritePlan plan = tableWriter.reserve(storage.nextId(), 1, bundle);
    plan.row = plan.target().size;
    return plan;
  }

  /** Spawns the entity whose values were stored, and returns its id. */
  long finish(Bundle bundle, Destination stored) {
    long id = storage.nextId();
    if (stored instanceof WritePlan plan) {
      storage.insert(plan.target(), storage.takeIds(1), 1);
    } else if (commands.isDeferring()) {
      commands.buffer.addSpawn(bundle, id);
      takeUnbornIds(1);
      if (bundle.guarded) {
        expectUniqueValues(id, bundle, bundle.size - 1);
      }
    } else {
      spawnDraft(bundle);
    }
    return id;
  }

  private void spawnDraft(Bundle bundle) {
    if (bundle.guarded) {
      transactions.allOrNothing(
          () -> tableWriter.spawn(storage.takeIds(1), null, bundle, bundle.size));
    } else {
      tableWriter.spawn(storage.takeIds(1), null, bundle, bundle.size);
    }
    bundle.release(bundle.size);
  }

  /** Spawns equal entities, and returns the id of the first. Only a single one may have a key. */
  long spawn(int count, @Nullable String key, List<ComponentValue> values) {
    checkRoom(count);
    long first = storage.nextId();
    if (commands.isDeferring()) {
      Bundle bundle = bundleFor(values);
      commands.buffer.addCall(() -> tableWriter.spawnEqual(first, count, key, bundle, values));
      takeUnbornIds(count);
      expectUniqueValues(first, bundle.draft(values), bundle.size);
      return first;
    }
    tableWriter.checkKeyIsFree(key);
    Runnable spawn =
        () -> {
          Bundle bundle = bundleFor(values);
          tableWriter.spawnEqual(storage.takeIds(count), count, key, bundle, values);
        };
    if (ComponentValue.anyGuarded(values)) {
      transactions.allOrNothing(spawn);
    } else {
      spawn.run();
    }
    return first;
  }

  /** Takes the components and fields that these values have inferred into the schema. */
  Bundle bundleFor(List<ComponentValue> values) {
    schema.commit(values);
    return bundles.forValues(values);
  }

  private void takeUnbornIds(int count) {
    pending.markUnborn(storage.takeIds(count), count);
  }

  private static void expectUniqueValues(long id, Bundle bundle, int row) {
    for (int part = 0; part < bundle.parts.length; part++) {
      Hooks hooks = bundle.hooks[part];
      if (hooks != null && hooks.unique != null) {
        hooks.unique.expect(id, hooks.decode(bundle.valueOf(part, row)));
      }
    }
  }

  /** Makes room for this many spawns with these values. */
  void reserve(int count, List<ComponentValue> values) {
    if (commands.hasOpenQuery()) {
      throw new IllegalStateException("Cannot reserve room while a query is open. Do it before.");
    }
    checkRoom(count);
    tableWriter.reserve(storage.nextId(), count, bundleFor(values));
  }

  /**
   * Takes an id for a spawn that is made in steps, and does those as one atomic write: now, or as a
   * command. The steps are {@link #placeEmpty} and {@link #fill}.
   *
   * @param values those that the steps will give, as far as they are known
   */
  long spawnInSteps(List<ComponentValue> values, LongConsumer steps) {
    long id = storage.nextId();
    if (commands.isDeferring()) {
      checkRoom(1);
      schema.commit(values);
      commands.buffer.addCall(() -> transactions.atomically(() -> run(steps, id)));
      takeUnbornIds(1);
      return id;
    }
    return transactions.atomically(() -> run(steps, storage.takeIds(1)));
  }

  private static long run(LongConsumer steps, long id) {
    steps.accept(id);
    return id;
  }

  /** Gives rows without components to entities whose ids are taken. */
  public void placeEmpty(long firstId, int count, @Nullable String key) {
    tableWriter.spawnEqual(firstId, count, key, bundles.of(List.of()), List.of());
  }

  void fill(long id, List<ComponentValue> values) {
    tableWriter.fill(id, bundleFor(values).draft(values));
  }

  public void checkRoom(long more) {
    long taken = (long) storage.locations.size() + pending.unborn();
    if (more > maxEntities - taken) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "Cannot spawn %d more: a world may have %d entities, and this one has %d."
              .formatted(more, maxEntities, taken));
    }
  }
}
