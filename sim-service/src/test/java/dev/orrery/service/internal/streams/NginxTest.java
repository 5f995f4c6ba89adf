package dev.orrery.service.internal.streams;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NginxTest {
  private static final String NGINX = "/usr/sbin/nginx";

  /** Without heartbeats, which would in time fill a proxy's buffer and so push the events out. */
  @AutoClose private final TestServer server = new TestServer("orrery.streams.heartbeat=1h");

  @Test
  void eventsPassThroughAPlainProxyAtOnce(@TempDir Path folder) throws IOException {
    assumeTrue(Files.isExecutable(Path.of(NGINX)), "nginx is not installed");
    Client world = server.client().createWorld("w", "");
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.writeString(
        folder.resolve("nginx.conf"),
        """
        daemon off; master_process off; pid nginx.pid;
        events {}
        http {
          access_log off;
          client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;
          server { listen 127.0.0.1:%d; location / { proxy_pass http://127.0.0.1:%d; } }
        }
        """
            .formatted(port, world.port()));
    try (Child nginx =
        new Child(folder, NGINX, "-p", folder.toString(), "-c", "nginx.conf", "-e", "stderr")) {
      eventually(() -> assertThat(folder.resolve("nginx.pid")).as(nginx.output()).exists());
      try (EventStream stream = new Client(port, world.base()).stream("").started()) {
        long id = world.spawn("{}");
        stream.only().is("add", "{id: %s}", id);
        world.delete("");
        stream.next().is("closed", "{reason: deleted}");
      }
    }
  }
}
