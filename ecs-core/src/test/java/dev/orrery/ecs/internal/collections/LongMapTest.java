package dev.orrery.ecs.internal.collections;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongMapTest {
  @ParameterizedTest
  @ValueSource(ints = {6, 100, 5000})
  void agreesWithAHashMapAsItGrowsAndShrinks(int keys) {
    Random random = new Random(keys);
    LongMap map = new LongMap();
    Map<Long, Long> model = new HashMap<>();
    for (long step = 0; step < 60_000; step++) {
      long key = (1L + random.nextInt(keys)) << (keys % 3 * 16);
      boolean filling = step / 20_000 != 1;
      if (random.nextInt(50) < (filling ? 35 : 1)) {
        map.put(key, step);
        model.put(key, step);
      } else {
        map.remove(key);
        model.remove(key);
      }
      assertThat(map.size()).isEqualTo(model.size());
      assertThat(map.contains(key)).isEqualTo(model.containsKey(key));
      if (step % 2000 == 0) {
        Map<Long, Long> held = new HashMap<>();
        Arrays.stream(map.keys()).forEach(known -> held.put(known, map.get(known)));
        assertThat(held).isEqualTo(model);
      }
    }
    long any = map.keys()[0];
    assertThat(map.get(0)).isEqualTo(LongMap.ABSENT);
    map.clear();
    assertThat(map.get(any)).isEqualTo(LongMap.ABSENT);
  }
}
