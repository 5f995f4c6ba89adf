package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spawns from typed values. It remembers where the latest lists of classes led, and writes the next
 * such values straight into their table.
 */
final class Moulds {
  private static final int REMEMBERED = 16;

  /** A list of classes that no module guards, and their table. */
  private static final class Mould {
    final Table table;
    final Class<?>[] classes;
    final Codec[] codecs;
    final Column[] columns;

    Mould(Engine engine, Object[] values, Table table) {
      this.table = table;
      classes = new Class<?>[values.length];
      codecs = new Codec[values.length];
      columns = new Column[values.length];
      for (int i = 0; i < values.length; i++) {
        Store<?> store = engine.store(Engine.classOf(values[i]));
        classes[i] = values[i].getClass();
        codecs[i] = store.codec;
        columns[i] = requireNonNull(table.column(store.definition()));
      }
    }

    boolean fits(@Nullable Object[] values) {
      boolean fits = values.length == classes.length;
      for (int i = 0; fits && i < values.length; i++) {
        Object value = values[i];
        fits = value != null && value.getClass() == classes[i];
      }
      return fits;
    }
  }

  private final Engine engine;
  private final @Nullable Mould[] known = new Mould[REMEMBERED];
  private @Nullable Mould last;
  private int oldest;

  Moulds(Engine engine) {
    this.engine = engine;
  }

  /** Spawns an entity, and returns its id. */
  long spawn(Object[] values) {
    Mould mould = last;
    if (mould == null || !isUsable(mould, values)) {
      mould = find(values);
    }
    return mould == null || engine.commands.isDeferring()
        ? spawnStaged(values)
        : cast(mould, values);
  }

  private static boolean isUsable(Mould mould, Object[] values) {
    return mould.fits(values) && mould.table.listed;
  }

  private @Nullable Mould find(Object[] values) {
    for (Mould mould : known) {
      if (mould != null && isUsable(mould, values)) {
        last = mould;
        return mould;
      }
    }
    return null;
  }

  private long cast(Mould mould, Object[] values) {
    Storage storage = engine.storage;
    Table table = mould.table;
    engine.writer.checkRoom(1);
    storage.reserve(table, storage.nextId(), 1);
    try {
      for (int i = 0; i < values.length; i++) {
        mould.codecs[i].write(mould.columns[i].arrays, table.size, values[i]);
      }
    } catch (RuntimeException refusal) {
      table.release(table.size);
      throw refusal;
    }
    long id = storage.takeIds(1);
    storage.admit(table, id, 1);
    return id;
  }

  private long spawnStaged(Object[] values) {
    List<Write> writes = engine.stage(Arrays.asList(values), new ArrayList<>(values.length));
    long id = engine.writer.spawn(1, null, writes);
    // An atomic write may yet undo the binding of a class.
    if (!engine.commands.isDeferring()
        && !engine.storage.undo.isActive()
        && !Writer.isHooked(writes)) {
      Table table = engine.storage.tables.at(engine.storage.locations.get(id));
      known[oldest] = new Mould(engine, values, table);
      oldest = (oldest + 1) % REMEMBERED;
    }
    return id;
  }
}
