package dev.orrery.service.testing;

import org.junit.jupiter.api.AfterEach;

/** A test on the server that all of its kind share. Each begins with no worlds. */
public abstract class ServiceTest {
  protected static final TestServer SERVER =
      new TestServer(
          "orrery.streams.heartbeat=200ms",
          "orrery.streams.buffer-size=1MB",
          "orrery.access.allowed-hosts=sim.example.com,*.lab.example",
          "orrery.access.allowed-origins=https://app.example.com");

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
