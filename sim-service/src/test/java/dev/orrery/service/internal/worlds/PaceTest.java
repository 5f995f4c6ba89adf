package dev.orrery.service.internal.worlds;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
  private static final long SECOND = 1_000_000_000;

  @Test
  void aLateTickDoesNotShiftTheNext() {
    Pace pace = new Pace(1, 0);
    assertThat(pace.takeTick(SECOND + 7)).isEqualTo(7);
    assertThat(pace.dueNanos()).isEqualTo(2 * SECOND);
  }

  @Test
  void aChangeCountsTheTimeWaitedButOwesNoTicks() {
    Pace pace = new Pace(0.1, 0);
    pace.change(0.25, 3 * SECOND);
    assertThat(pace.dueNanos()).isEqualTo(4 * SECOND);
    pace.change(1000, 3 * SECOND);
    assertThat(pace.dueNanos()).isEqualTo(3 * SECOND);
  }

  @Test
  void theSlowestPaceDoesNotOverflowIntoThePast() {
    assertThat(new Pace(1e-300, SECOND).isDue(0)).isFalse();
  }

  @Test
  void ticksThatAreTooLateToMakeUpAreCountedOnce() {
    Pace pace = new Pace(10, 0);
    pace.takeTick(SECOND / 10 + Pace.MAX_CATCH_UP_NANOS);
    assertThat(pace.takeDroppedTicks()).isZero();
    pace.takeTick(pace.dueNanos() + Pace.MAX_CATCH_UP_NANOS + SECOND / 4);
    assertThat(pace.takeDroppedTicks()).isEqualTo(2);
    pace.takeTick(pace.dueNanos() + Pace.MAX_CATCH_UP_NANOS + SECOND / 20);
    assertThat(pace.takeDroppedTicks()).isOne();
  }
}
