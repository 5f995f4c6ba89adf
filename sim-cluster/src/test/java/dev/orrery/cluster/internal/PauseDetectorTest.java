package dev.orrery.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PauseDetectorTest {
  private long now = Long.MAX_VALUE - 1000;
  private final PauseDetector pauseDetector = new PauseDetector(() -> now);

  private boolean inDoubtAfter(long seconds) {
    now += TimeUnit.SECONDS.toNanos(seconds);
    return pauseDetector.isInDoubt();
  }

  @Test
  void onlyALongStandstillRaisesDoubtAndThatPasses() {
    assertThat(LongStream.of(0, 1, 9, 10, 7, 7, 1).mapToObj(this::inDoubtAfter))
        .containsExactly(false, false, false, true, true, true, false);
  }
}
