package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What tests of refused and failed writes share. */
public final class Refusals {
  private Refusals() {}

  /** Asserts that the call is refused, with a message that holds all these parts. */
  public static WorldException assertRefused(
      WorldException.Kind kind, ThrowingCallable call, String... parts) {
    WorldException refusal = catchThrowableOfType(WorldException.class, call);
    assertThat(refusal).as("the refusal").isNotNull();
    assertThat(refusal.getKind()).as(refusal.getMessage()).isEqualTo(kind);
    for (String part : parts) {
      assertThat(refusal).hasMessageContaining(part);
    }
    return refusal;
  }

  /** Does all of the work in an atomic write, which then fails. */
  public static void failAtomically(World world, Runnable work) {
    RuntimeException injected = new RuntimeException("injected");
    assertThatThrownBy(
            () ->
                world.atomically(
                    () -> {
                      work.run();
                      throw injected;
                    }))
        .isSameAs(injected);
  }
}
