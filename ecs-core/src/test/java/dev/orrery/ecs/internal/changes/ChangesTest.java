package dev.orrery.ecs.internal.changes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.SchemaChanges;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.threads.WorkerPool;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChangesTest {
  private static final int ROWS = 200;

  private final Storage storage = new Storage();
  private final Changes changes = new Changes(storage.undo, new WorkerPool(1, false));
  private final Schema schema =
      new Schema(
          "component",
          new Schema.Settings(false, 9, Map.of(), new SchemaChanges()),
          storage.undo,
          storage.tables);
  private final Table table =
      storage.tables.of(
          List.of(schema.declare("read", ValueType.INT), schema.declare("unread", ValueType.INT)));
  private final Column read = table.columns[0];
  private final Column unread = table.columns[1];
  private final List<String> heard = new ArrayList<>();
  private final List<String> runs = new ArrayList<>();
  private final Subscription subscription;

  ChangesTest() {
    storage.reserve(table, 1, ROWS);
    storage.insert(table, storage.takeIds(ROWS), ROWS);
    ChangeReader reader =
        new ChangeReader() {
          @Override
          public void changing(Subscription changed, int from, int to) {
            runs.add(from + ".." + to);
            int index = changed.copyOldValues(from, to);
            long[] old = (long[]) changed.copies().arrays[0][0];
            for (int row = from; row < to; row++) {
              heard.add(table.ids[row] + " held " + old[index + row - from]);
            }
          }

          @Override
          public void entered(long id) {}
        };
    subscription = changes.subscribe(reader, table, new Column[] {read});
  }

  private static void write(Column column, int row, long value) {
    column.write(row, new Object[] {new long[] {value}}, 0);
  }

  @Test
  void aReaderHearsOfARowOnceInEachVersion() {
    write(read, 70, 1);
    write(read, 70, 2);
    write(read, 6, 3);
    changes.noteRead();
    write(read, 70, 4);

    assertThat(heard).containsExactly("71 held 0", "7 held 0", "71 held 2");
  }

  @Test
  void aBulkWriteReportsTheRowsThatDifferWithTheirOldValues() {
    BulkWrite bulk = changes.beginBulkWrite(60, 140, false);
    bulk.add(read);
    long[] cells = (long[]) read.arrays[0];
    cells[60] = cells[63] = cells[64] = cells[139] = 5;
    write(read, 63, 6);
    bulk.end();

    assertThat(heard).containsExactly("64 held 0", "61 held 0", "65 held 0", "140 held 0");
  }

  @Test
  void neighbouringRowsOfABlockAreReportedTogether() {
    write(read, 10, 1);
    BulkWrite bulk = changes.beginBulkWrite(5, 140, false);
    bulk.add(read);
    Arrays.fill((long[]) read.arrays[0], 7, 130, 5);
    bulk.end();

    assertThat(runs).containsExactly("10..11", "7..10", "11..64", "64..128", "128..130");
    assertThat(heard).hasSize(123).allMatch(line -> line.endsWith(" held 0"));
  }

  @Test
  void anEntityThatTakesAReportedRowIsReportedItself() {
    write(read, 3, 1);
    storage.delete(4, storage.locations.get(4));
    heard.clear();
    write(read, 3, 2);

    assertThat(heard).containsExactly(ROWS + " held 0");
  }

  @Test
  void aColumnIsTrackedOnlyWhileItIsRead() {
    write(unread, 3, 1);
    assertThat(heard).isEmpty();
    assertThat(List.of(read.isTracked(), unread.isTracked())).containsExactly(true, false);

    subscription.close();

    assertThat(read.isTracked()).isFalse();
    assertThat(table.tracker).isNull();
  }
}
