package dev.orrery.service.internal.streams;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Nginx;
import dev.orrery.service.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NginxTest {

  /** Without heartbeats, which would in time fill a proxy's buffer and so push the events out. */
  @AutoClose private final TestServer server = new TestServer("orrery.streams.heartbeat=1h");

  @Test
  void eventsPassThroughAPlainProxyAtOnce(@TempDir Path folder) throws IOException {
    assumeTrue(Nginx.isInstalled(), "nginx is not installed");
    Client world = server.client().createWorld("w", "");
    try (Nginx nginx = new Nginx(folder, List.of(world));
        EventStream stream = new Client(nginx.port, world.base()).stream("").started()) {
      long id = world.spawn("{}");
      stream.only().is("add", "{id: %s}", id);
      world.delete("");
      stream.next().is("closed", "{reason: deleted}");
    }
  }
}
