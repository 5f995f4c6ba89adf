package dev.orrery.service.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RetentionTest {
  private static Checkpoint at(long tick, long seq) {
    return new Checkpoint(seq, tick, seq, 10, "now");
  }

  @Test
  void theOldestKeptTickHasASnapshotAtOrBeforeIt() {
    List<Checkpoint> all = List.of(at(0, 0), at(40, 1), at(70, 2), at(150, 3));
    assertThat(new Retention(100, 1000).keep(all)).isEqualTo(all.subList(1, 4));
    assertThat(new Retention(80, 1000).keep(all)).isEqualTo(all.subList(2, 4));
  }

  @Test
  void ofOneTickOnlyTheLastIsKeptBesideTheOldestOfAll() {
    assertThat(
            new Retention(100, 1000)
                .keep(List.of(at(0, 0), at(0, 1), at(0, 2), at(5, 3), at(5, 4))))
        .containsExactly(at(0, 0), at(0, 2), at(5, 4));
  }

  @Test
  void weightCutsThePastButNeverTheNewest() {
    List<Checkpoint> all = List.of(at(0, 0), at(1, 1), at(2, 2));
    assertThat(new Retention(100, 25).keep(all)).isEqualTo(all.subList(1, 3));
    assertThat(new Retention(100, 1).keep(all)).containsExactly(at(2, 2));
  }

  @Test
  void anUpgradeCutsThePast() {
    assertThat(new Retention(100, 1000).keep(List.of(new Checkpoint(0, 0, 0, 10, "old"), at(5, 1))))
        .containsExactly(at(5, 1));
  }
}
