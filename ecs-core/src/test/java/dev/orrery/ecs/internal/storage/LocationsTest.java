package dev.orrery.ecs.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocationsTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 100})
  void agreesWithAHashMapWhileOldEntitiesOutliveTheirSlots(int sheltered) {
    Random random = new Random(1);
    Table table = new Table(3, List.of(), new UndoLog());
    Locations locations = new Locations();
    Map<Long, Integer> rows = new HashMap<>();
    List<Long> living = new ArrayList<>();
    long next = 1;
    for (int step = 1; step <= 40_000; step++) {
      boolean growing = step / 4000 % 2 == 0;
      // The first entities are spared for most of the run, and so come to lie before the window.
      int spared = step < 30_000 ? sheltered : 0;
      if (living.size() <= spared || random.nextInt(10) < (growing ? 6 : 2)) {
        locations.reserve(next, 1);
        locations.add(next, table, step);
        rows.put(next, step);
        living.add(next++);
      } else if (random.nextInt(4) == 0) {
        long id = living.get(random.nextInt(living.size()));
        locations.move(id, table, step);
        rows.put(id, step);
      } else {
        long id = living.remove(spared + random.nextInt(living.size() - spared));
        locations.remove(id);
        rows.remove(id);
      }
      if (step % 500 == 0) {
        locations.trim(next);
        assertThat(rowsOf(locations, next)).isEqualTo(rows).hasSize(locations.size());
      }
    }
  }

  private static Map<Long, Integer> rowsOf(Locations locations, long lastId) {
    Map<Long, Integer> rows = new HashMap<>();
    for (long id = -1; id <= lastId; id++) {
      long location = locations.get(id);
      if (location != Locations.NOWHERE) {
        assertThat(Locations.table(location)).isEqualTo(3);
        rows.put(id, Locations.row(location));
      }
    }
    return rows;
  }
}
