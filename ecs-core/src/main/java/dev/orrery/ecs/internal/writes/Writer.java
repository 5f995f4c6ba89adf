package dev.orrery.ecs.internal.writes;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Leaves;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The way in for every write and despawn; {@link Spawner} is the one for spawns. It decides whether
 * one happens now or waits as a command, and leaves the rest to {@link TableWriter} and {@link
 * Despawner}.
 *
 * <p>In a system or an open query, what would move a row waits. A write to a component that is
 * there lands at once, unless a module reacts to it or a waiting command concerns that component.
 */
public final class Writer {
  final Schema schema;
  final Bundles bundles;
  final Entities entities;

  private final ThreadGuard guard;
  private final Storage storage;
  private final Transactions transactions;
  private final PendingCommands pending;
  private final CommandApplier commands;
  private final CommandBuffer buffer;
  private final TableWriter tableWriter;
  private final WritePlans plans;
  private final Despawner despawner;

  public Writer(
      ThreadGuard guard,
      Storage storage,
      Schema schema,
      Bundles bundles,
      Entities entities,
      Transactions transactions,
      CommandApplier commands) {
    this.guard = guard;
    this.storage = storage;
    this.schema = schema;
    this.bundles = bundles;
    this.entities = entities;
    this.transactions = transactions;
    this.commands = commands;
    this.pending = commands.pending;
    this.buffer = commands.buffer;
    this.tableWriter = commands.tableWriter;
    this.plans = tableWriter.plans;
    this.despawner = commands.despawner;
  }

  /**
   * Begins a write, and gives the place where the caller must store the bundle's values before it
   * calls {@link #finish}. Nothing may fail in between.
   */
  Destination begin(long id, Bundle bundle) {
    if (bundle.guarded) {
      return bundle.at(bundle.size);
    }
    WritePlan plan = planOrQueue(id, bundle);
    return plan == null ? bundle.at(bundle.size - 1) : tableWriter.open(id, plan.row, plan);
  }

  /** Ends a write. Only one that a module guards is not complete by now. */
  void finish(long id, Bundle bundle) {
    if (bundle.guarded) {
      writeDraft(id, bundle);
    }
  }

  /** Writes values that lie in the draft of their bundle. */
  void writeDraft(long id, Bundle bundle) {
    WritePlan plan = planOrQueue(id, bundle);
    if (plan != null && bundle.guarded && pending.concerns(id)) {
      writeOrQueue(id, requireNonNull(plan.source), plan.row, plan);
    } else if (plan != null) {
      writeNow(id, plan.row, plan);
    }
  }

  /** The plan of a write that happens now, set to the entity's row; null if it became a command. */
  private @Nullable WritePlan planOrQueue(long id, Bundle bundle) {
    Table table = storage.hint.tableIfAt(id);
    int row = storage.hint.row;
    if (table == null) {
      long location = storage.locations.get(id);
      if (location == Locations.NOWHERE) {
        writeToMissing(id, bundle);
        return null;
      }
      table = storage.tables.at(location);
      row = Locations.row(location);
    }
    WritePlan plan = plans.of(table, bundle);
    if (commands.isDeferring() && (plan.moves || plan.reacts || isHeldUp(table, row, plan))) {
      queue(CommandBuffer.WRITE, id, table, row, plan);
      return null;
    }
    plan.row = row;
    return plan;
  }

  /** Whether a write in place must wait for a command that concerns the same components. */
  private boolean isHeldUp(Table table, int row, WritePlan plan) {
    if (!pending.concerns(table, row)) {
      return false;
    }
    for (Column column : plan.touched) {
      if (pending.concerns(column, row)) {
        return true;
      }
    }
    // The rest are removals of what is not there, which a waiting command may add.
    return plan.touched.length < Math.max(1, plan.bundle.parts.length);
  }

  private void writeNow(long id, int row, WritePlan plan) {
    tableWriter.write(id, row, plan, plan.bundle.size);
    plan.bundle.release(plan.bundle.size);
  }

  /** The entity may be one whose spawn waits. */
  private void writeToMissing(long id, Bundle bundle) {
    checkMayWait(id, bundle.parts.length == 1 ? bundle.parts[0].definition() : null);
    buffer.addWrite(CommandBuffer.WRITE, bundle, id);
  }

  private void checkMayWait(long id, @Nullable Definition only) {
    if (!commands.isDeferring()) {
      throw tableWriter.dead(id, only);
    }
    guard.checkCommands();
    entities.checkNotForeign("write to", id);
  }

  /** The bundle that sets or removes one component, for {@link #set}. */
  public Bundle bundleOf(Definition definition, boolean removes) {
    return bundles.of(List.of(new Bundle.Part(definition, removes)));
  }

  /** Sets the one component of a bundle to a value that is given as arrays of one row. */
  public void set(long id, Bundle bundle, Object[] value) {
    bundle.followTypes();
    Leaves.copy(value, 0, bundle.arrays[0], bundle.size);
    writeDraft(id, bundle);
  }

  /** A module may refuse now what it will allow once the entity's waiting commands have applied. */
  private void writeOrQueue(long id, Table table, int row, WritePlan plan) {
    try {
      writeNow(id, row, plan);
    } catch (WorldException tooEarly) {
      queue(CommandBuffer.WRITE, id, table, row, plan);
    }
  }

  private void queue(int kind, long id, Table table, int row, WritePlan plan) {
    guard.checkCommands();
    buffer.addWrite(kind, plan.bundle, id);
    pending.markWrite(table, row, plan.touched);
  }

  /** Writes checked values, which may bring new components or fields. */
  void write(long id, List<ComponentValue> values) {
    // What is refused must leave nothing in the schema.
    long location = storage.locations.get(id);
    if (location == Locations.NOWHERE) {
      checkMayWait(id, values.size() == 1 ? values.get(0).definition : null);
    } else if (guard.scope() != null
        && values.stream().anyMatch(value -> mustWait(location, value))) {
      guard.checkCommands();
    }
    if (ComponentValue.anyGuarded(values)) {
      transactions.allOrNothing(() -> commitAndWrite(id, values));
    } else {
      commitAndWrite(id, values);
    }
  }

  /** Whether one value by itself would be a command. */
  private boolean mustWait(long location, ComponentValue value) {
    Table table = storage.tables.at(location);
    Column column = table.column(value.definition);
    if (column == null) {
      return !value.isRemoval() || pending.concerns(table, Locations.row(location));
    }
    return value.isRemoval() || pending.concerns(column, Locations.row(location));
  }

  private void commitAndWrite(long id, List<ComponentValue> values) {
    schema.commit(values);
    writeDraft(id, bundles.forValues(values).draft(values));
  }

  /**
   * Writes values whose missing fields were taken from what the entity holds now.
   *
   * @param again makes the patch anew without the values given, for when what the fields hold is
   *     not known until the entity's waiting commands have applied
   */
  public void patch(
      long id,
      List<ComponentValue> values,
      Function<List<ComponentValue>, @Nullable Runnable> again) {
    long location = storage.locations.get(id);
    boolean behind = pending.concerns(id);
    // What a module may refuse stays in one piece, or half of the patch could be applied.
    if (!commands.isDeferring()
        || location == Locations.NOWHERE
        || ComponentValue.anyGuarded(values)) {
      if (behind
          && (location == Locations.NOWHERE
              || values.stream().anyMatch(value -> mustWait(location, value)))) {
        queuePatch(id, values, again.apply(List.of()));
      } else {
        write(id, values);
      }
      return;
    }
    Map<Boolean, List<ComponentValue>> byWaiting =
        values.stream().collect(Collectors.partitioningBy(value -> mustWait(location, value)));
    List<ComponentValue> now = requireNonNull(byWaiting.get(false));
    List<ComponentValue> later = requireNonNull(byWaiting.get(true));
    if (behind) {
      queuePatch(id, later, again.apply(now));
    } else if (!later.isEmpty()) {
      write(id, later);
    }
    // A removal among these is of what is not there, and would wait behind the command just made.
    List<ComponentValue> written = now.stream().filter(value -> !value.isRemoval()).toList();
    if (!written.isEmpty()) {
      write(id, written);
    }
  }

  private void queuePatch(long id, List<ComponentValue> values, @Nullable Runnable patch) {
    if (patch != null) {
      buffer.addCall(patch);
      pending.markWrite(
          id, definition -> values.stream().anyMatch(value -> value.definition == definition));
    }
  }

  /**
   * Takes the result of an update loop, which is the draft of a bundle. It waits only behind a
   * command that may write the same value, and never brings back a component that is being removed.
   */
  void update(Column column, int row, Bundle bundle) {
    long id = column.table.ids[row];
    WritePlan plan = plans.of(column.table, bundle);
    if (plan.reacts || column.awaited.contains(row)) {
      queue(CommandBuffer.UPDATE, id, column.table, row, plan);
    } else {
      writeNow(id, row, plan);
    }
  }

  /** Despawns an entity and all that dies with it. False if it is dead, or its despawn waits. */
  boolean despawn(long id) {
    ParallelScope scope = guard.writersScope();
    if (scope != null && scope.isSplit()) {
      scope.postpone(() -> despawn(id));
      return pending.willLive(id);
    } else if (scope != null) {
      scope.checkCommands();
    }
    boolean living = commands.isDeferring() ? queueDespawn(id) : despawner.despawn(id);
    if (!living) {
      entities.checkNotForeign("despawn", id);
    }
    return living;
  }

  private boolean queueDespawn(long id) {
    buffer.reserve();
    boolean first = pending.markDoomed(id);
    if (first) {
      buffer.addDespawn(id);
    }
    return first;
  }

  /** Despawns all matches, as if one by one in id order. */
  public void despawnAll(Matches matches) {
    ParallelScope split = guard.postponing();
    if (split != null) {
      split.postpone(() -> despawnAll(matches));
      return;
    }
    guard.checkCommands();
    if (commands.isDeferring()) {
      for (long id : matches.ids()) {
        queueDespawn(id);
      }
    } else {
      despawner.despawnAll(matches);
    }
  }

  /**
   * Does work on an entity, all or nothing: now, or as one command.
   *
   * @param written which of the entity's components the work may write
   */
  public void defer(long id, Predicate<Definition> written, Runnable work) {
    ParallelScope split = guard.postponing();
    if (split != null) {
      split.postpone(() -> defer(id, written, work));
      return;
    }
    guard.checkCommands();
    if (!commands.isDeferring()) {
      transactions.allOrNothing(work);
      return;
    }
    buffer.addCall(() -> transactions.allOrNothing(work));
    // A column that the system may not write can be in the hands of another thread.
    ParallelScope scope = guard.scope();
    pending.markWrite(
        id, scope == null ? written : written.and(definition -> scope.mayWrite(definition.folded)));
  }
}
