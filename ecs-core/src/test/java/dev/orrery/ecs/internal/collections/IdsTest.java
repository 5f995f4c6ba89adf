package dev.orrery.ecs.internal.collections;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdsTest {
  @Test
  void idsAreSortedHoweverFarApartTheyLie() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      long first = 1L << random.nextInt(52);
      long[] ids =
          random
              .longs(2 + random.nextInt(200), first, first + (2L << random.nextInt(20)))
              .distinct()
              .toArray();
      long[] sorted = LongStream.of(ids).sorted().toArray();

      Ids.sort(ids);

      assertThat(ids).isEqualTo(sorted);
    }
  }
}
