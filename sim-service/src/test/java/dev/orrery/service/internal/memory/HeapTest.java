package dev.orrery.service.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeapTest {
  private long used = 950;
  private long alive = 950;
  private final Heap heap = new Heap(600, 1000, () -> used, () -> used = alive);

  @Test
  void whoCanWaitIsNotRefusedForWhatHasBecomeGarbageSinceTheLastCollection() throws Exception {
    assertThat(heap.staysAtBrink(10)).isTrue();
    assertThat(heap.staysAtBrink(10)).isTrue();

    alive = 100;

    assertThat(heap.staysAtBrink(10)).isFalse();
  }
}
