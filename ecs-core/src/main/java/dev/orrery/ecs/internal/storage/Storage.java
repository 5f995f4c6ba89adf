package dev.orrery.ecs.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.values.Coercion;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts rows into tables, moves them and takes them out. It checks nothing, tells the trackers of
 * every step, and logs its exact reverse. No query may be open meanwhile.
 */
public final class Storage implements Coercion.Entities {
  /** The rows of a run are moved in batches of this many, whose cells stay in the cache. */
  public static final int BATCH = 1024;

  private static final int REMOVALS_BEFORE_TRIM = 1024;

  public final UndoLog undo = new UndoLog();
  public final Tables tables = new Tables(undo);
  public final Locations locations = new Locations();
  public final Keys keys = new Keys();

  /** Each is told the id of every entity that dies, whichever table it was in. */
  public final List<LongConsumer> deathListeners = new ArrayList<>();

  public final RecentChanges recent = new RecentChanges();
  public final RowHint hint = new RowHint();

  private final SpareRoom spareRoom = new SpareRoom();
  private @Nullable RowMoves spareMoves;
  private long firstId = 1;
  private long nextId = 1;
  private long removals;

  // Ids

  public long firstId() {
    return firstId;
  }

  public long nextId() {
    return nextId;
  }

  /** Makes this the first id of a world that has given none yet. */
  public void startAt(long id) {
    firstId = id;
    resumeAt(id);
  }

  /** Goes on counting from an id that no living entity has reached. */
  public void resumeAt(long id) {
    nextId = id;
    locations.rewind(id);
  }

  /** Takes ids that follow each other, and returns the first. */
  public long takeIds(int count) {
    long first = nextId;
    nextId += count;
    if (undo.isActive()) {
      undo.push(() -> resumeAt(first));
    }
    return first;
  }

  // Reading

  @Override
  public boolean contains(long id) {
    return locations.get(id) != Locations.NOWHERE;
  }

  @Override
  public long idOf(String key) {
    return keys.idOf(key);
  }

  @Override
  public Collection<String> keys() {
    return keys.all();
  }

  public long idAt(long location) {
    return tables.at(location).ids[Locations.row(location)];
  }

  /** The row of a living entity. */
  public int rowOf(long id) {
    return Locations.row(locations.get(id));
  }

  /** The column that holds a component of an entity; null if it is dead or has none. */
  public @Nullable Column column(long id, Definition definition) {
    long location = locations.get(id);
    return location == Locations.NOWHERE ? null : tables.at(location).column(definition);
  }

  /** A component in its plain form; null if the entity is dead or has none. */
  public @Nullable Object read(long id, Definition definition) {
    Column column = column(id, definition);
    return column == null ? null : Values.read(column.type, column.arrays, rowOf(id));
  }

  /** A plain value in which references to the dead are null, and are left out of lists. */
  public @Nullable Object withoutTheDead(ValueType type, @Nullable Object value) {
    return type.holdsEntities() ? Values.remap(type, value, id -> contains(id) ? id : 0) : value;
  }

  // Spawning

  /** Growing is what may run out of memory, so it comes before anything changes. */
  public void reserve(Table table, long firstId, int count) {
    table.reserve(count);
    locations.reserve(firstId, count);
  }

  /** Makes entities of the values in the first free rows of a table, which were reserved. */
  public void insert(Table table, long firstId, int count) {
    int first = table.size;
    long[] ids = table.ids;
    if (count == 1) {
      ids[first] = firstId;
      locations.add(firstId, table, first);
      recent.add(firstId);
    } else {
      for (int i = 0; i < count; i++) {
        ids[first + i] = firstId + i;
      }
      locations.addRun(firstId, count, table, first);
      recent.addMany();
    }
    table.size = first + count;
    if (undo.isActive()) {
      undo.push(() -> undoInsert(table, count));
    }
    if (table.tracker != null) {
      table.tracker.entered(count);
    }
  }

  // Moving and despawning

  /**
   * Moves an entity along an edge to a table that has room. The caller then stores the values that
   * it gains, in the last row.
   */
  public void move(long id, int row, TableEdge edge) {
    Table to = requireNonNull(edge.to);
    takeOut(row, edge);
    recent.add(id);
    locations.move(id, to, to.size++);
    if (undo.isActive()) {
      undo.push(() -> dropLastRows(to, 1));
    }
    if (to.tracker != null) {
      to.tracker.entered(1);
    }
  }

  public void delete(long id, long location) {
    Table table = tables.at(location);
    takeOut(Locations.row(location), table.despawnEdge());
    recent.add(id);
    locations.remove(id);
    String key = keys.remove(id);
    if (undo.isActive()) {
      undo.push(
          () -> {
            locations.add(id, table, 0);
            keys.put(id, key);
          });
    }
    for (int i = 0; i < deathListeners.size(); i++) {
      deathListeners.get(i).accept(id);
    }
  }

  /** Whether many rows may take this edge together, as nobody needs to see each one leave. */
  public boolean allowsRuns(TableEdge edge) {
    return edge.from.tracker == null
        && !undo.isActive()
        && (edge.to != null || deathListeners.isEmpty());
  }

  /**
   * Moves entities along an edge that {@link #allowsRuns}, at most up to the first that is not in
   * its source, and returns how many it moved: at least one, and at most a {@link #BATCH}. Rows end
   * up as if they had moved one by one. The moves are played through on the ids alone, and then
   * repeated in each array.
   */
  public int moveRun(TableEdge edge, long[] ids, int from, int to) {
    Table source = edge.from;
    Table target = requireNonNull(edge.to);
    int most = Math.min(edge.runLimit, to - from);
    target.reserve(most);
    locations.prefetch(source.ids, Math.max(0, source.size - most), source.size);
    RowMoves moves = rowMoves(most);
    for (int i = 0; i < most; i++) {
      long id = ids[from + i];
      long location = locations.get(id);
      if (Locations.table(location) != source.number) {
        break;
      }
      copyId(source, source.size - 1 - i, Locations.row(location), moves);
      target.ids[target.size + i] = id;
      locations.move(id, target, target.size + i);
    }
    int twice = Math.min(BATCH, 2 * moves.count);
    edge.runLimit = moves.count < most ? twice : Math.max(twice, edge.runLimit);
    edge.moveRows(moves);
    dropLastRows(source, moves.count);
    target.size += moves.count;
    if (target.tracker != null) {
      target.tracker.entered(moves.count);
    }
    return moves.count;
  }

  /**
   * Deletes up to a {@link #BATCH} of living entities in the same way. They are in one table, whose
   * despawn edge {@link #allowsRuns}.
   *
   * @param ids may hold the negated ids of entities that have just been spawned together. If that
   *     was into the same table, they end up as if each had been spawned at its turn
   * @param spawned how many such ids there are
   */
  public void deleteRun(long[] ids, int from, int to, int spawned) {
    Table table = tableOfFirst(ids, from, 1);
    boolean mixed = spawned > 0 && tableOfFirst(ids, from, -1) == table;
    int newborn = mixed ? table.size - spawned : table.size;
    int size = newborn;
    RowMoves moves = rowMoves(to - from);
    for (int i = from; i < to; i++) {
      long id = ids[i];
      if (id > 0) {
        copyId(table, --size, rowOf(id), moves);
        locations.remove(id);
        keys.remove(id);
      } else if (mixed) {
        copyId(table, newborn++, size++, moves);
      }
    }
    table.despawnEdge().moveRows(moves);
    dropLastRows(table, table.size - size);
  }

  private Table tableOfFirst(long[] ids, int from, int sign) {
    int first = from;
    while (sign * ids[first] < 0) {
      first++;
    }
    return tables.at(locations.get(sign * ids[first]));
  }

  /** Puts the entity of one row into another, and notes that its values must follow. */
  private void copyId(Table table, int fromRow, int toRow, RowMoves moves) {
    long id = table.ids[fromRow];
    table.ids[toRow] = id;
    locations.move(id, table, toRow);
    moves.add(fromRow, toRow);
  }

  private RowMoves rowMoves(int room) {
    RowMoves moves =
        spareMoves != null && spareMoves.gaps.length >= room
            ? spareMoves
            : new RowMoves(2 * Integer.highestOneBit(room));
    recent.addMany();
    spareMoves = moves;
    moves.count = 0;
    return moves;
  }

  /** Deletes all entities of a table whose despawn edge {@link #allowsRuns}. No row has to move. */
  public void clear(Table table) {
    for (int row = 0; !keys.isEmpty() && row < table.size; row++) {
      keys.remove(table.ids[row]);
    }
    locations.removeAll(table.ids, table.size);
    recent.addMany();
    dropLastRows(table, table.size);
  }

  private void undoInsert(Table table, int count) {
    for (int row = table.size - count; row < table.size; row++) {
      keys.remove(table.ids[row]);
      locations.remove(table.ids[row]);
    }
    dropLastRows(table, count);
    recent.addMany();
  }

  private void takeOut(int row, TableEdge edge) {
    Table table = edge.from;
    if (table.tracker != null) {
      table.tracker.beforeLeaving(row);
    }
    if (undo.isActive()) {
      logTakingOut(table, row);
    }
    // Swap-remove moves the last row, so its location must follow.
    locations.move(table.ids[table.size - 1], table, row);
    edge.moveRow(row);
    dropLastRows(table, 1);
  }

  private void dropLastRows(Table table, int count) {
    table.dropLastRows(count);
    spareRoom.note(table);
    removals += count;
  }

  private void logTakingOut(Table table, int row) {
    long id = table.ids[row];
    Object[][] saved = new Object[undo.covers(id) ? table.columns.length : 0][];
    for (int i = 0; i < saved.length; i++) {
      saved[i] = Leaves.save(table.columns[i].type, table.columns[i].arrays, row);
    }
    undo.push(() -> putBack(table, row, id, saved));
  }

  private void putBack(Table table, int row, long id, Object[][] saved) {
    int last = table.size++;
    recent.add(id);
    if (row != last) {
      Leaves.copy(table.leaves, row, table.leaves, last);
      locations.move(table.ids[last], table, last);
    }
    table.ids[row] = id;
    locations.move(id, table, row);
    for (int i = 0; i < saved.length; i++) {
      Leaves.copy(saved[i], 0, table.columns[i].arrays, row);
    }
  }

  /** Gives back memory that despawns have freed. No write may be under way. */
  public void trim() {
    boolean due = removals >= REMOVALS_BEFORE_TRIM;
    spareRoom.trim(locations.size(), due);
    if (due) {
      removals = 0;
      locations.trim(nextId);
      keys.trim();
      spareMoves = locations.size() < BATCH ? null : spareMoves;
    }
  }
}
