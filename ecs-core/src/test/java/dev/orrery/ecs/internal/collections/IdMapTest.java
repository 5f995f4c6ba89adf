package dev.orrery.ecs.internal.collections;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class IdMapTest {
  @Test
  void agreesWithATreeMapWhileItGrowsAndShrinks() {
    Random random = new Random(1);
    IdMap map = new IdMap();
    TreeMap<Long, Long> model = new TreeMap<>();
    for (long step = 1; step <= 60_000; step++) {
      long id = random.nextInt(1500) + (random.nextBoolean() ? 0 : 1L << 52);
      Long old;
      long found;
      if (step % 30_000 < 10_000 ? random.nextInt(4) > 0 : random.nextInt(200) == 0) {
        old = model.put(id, step);
        found = map.put(id, step);
      } else {
        old = model.remove(id);
        found = map.remove(id);
      }
      assertThat(found).isEqualTo(old == null ? 0 : old);
      if (step % 1000 == 0) {
        assertThat(map.ids()).isEqualTo(model.keySet().stream().mapToLong(key -> key).toArray());
        model.forEach((key, value) -> assertThat(map.get(key)).isEqualTo(value));
      }
    }
  }
}
