package dev.orrery.service.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** An event as a client gets it. */
public record Received(String name, String id, Tree data) {
  /** Asserts its name and these members of its data. */
  public void is(String wanted, String members, Object... arguments) {
    assertThat(name).as("%s", data).isEqualTo(wanted);
    data.has(members, arguments);
  }
}
