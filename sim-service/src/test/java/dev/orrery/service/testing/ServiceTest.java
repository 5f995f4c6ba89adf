package dev.orrery.service.testing;

import org.junit.jupiter.api.AfterEach;

/** A test on the server that all of its kind share. Each begins with no worlds. */
public abstract class ServiceTest {
  private static final TestServer SERVER =
      new TestServer("orrery.streams.heartbeat=200ms", "orrery.streams.buffer-size=1MB");

  protected final Client api = SERVER.client();

  /** The paused world {@code w}, from the other keys of its spec. */
  protected Client world(String keys) {
    return api.createWorld("w", keys);
  }

  @AfterEach
  void deleteWorlds() {
    SERVER.deleteWorlds();
  }
}
