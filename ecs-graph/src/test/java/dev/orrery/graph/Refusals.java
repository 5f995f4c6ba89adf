package dev.orrery.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.WorldException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class Refusals {
  private Refusals() {}

  static void assertRefused(WorldException.Kind kind, String text, ThrowingCallable work) {
    assertThatThrownBy(work)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(WorldException.class, e -> assertThat(e.getKind()).isEqualTo(kind));
  }
}
