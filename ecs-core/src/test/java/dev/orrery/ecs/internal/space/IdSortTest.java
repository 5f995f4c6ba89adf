package dev.orrery.ecs.internal.space;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.internal.values.Vectors;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdSortTest {
  @Test
  void slotsComeOutInIdOrderHoweverTheIdsAreSpread() {
    Random random = new Random(1);
    IdSort sort = new IdSort();
    for (int round = 0; round < 2000; round++) {
      long first = 1L << random.nextInt(52);
      long range = 1L << random.nextInt(random.nextBoolean() ? 18 : 52);
      LongStream outliers = random.longs(random.nextInt(2), 1, 1L << 53);
      long[] ids =
          LongStream.concat(random.longs(random.nextInt(100), first, first + range), outliers)
              .distinct()
              .toArray();
      Points points = new Points();
      points.reset(ids.length);
      Arrays.stream(ids).forEach(id -> points.add(id, 0, new double[Vectors.AXES]));

      int[] slots = sort.sort(IntStream.range(0, ids.length).toArray(), ids.length, points);

      assertThat(Arrays.stream(slots, 0, ids.length).mapToLong(points::id).toArray())
          .isEqualTo(Arrays.stream(ids).sorted().toArray());
    }
  }
}
