package dev.orrery.service.testing;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A real nginx on loopback, with nothing but {@code proxy_pass} to some servers in turn. */
public final class Nginx implements AutoCloseable {
  private static final String PROGRAM = "/usr/sbin/nginx";

  public final int port;
  private final Child process;

  public static boolean isInstalled() {
    return Files.isExecutable(Path.of(PROGRAM));
  }

  public Nginx(Path folder, List<Client> servers) throws IOException {
    port = Postgres.freePort();
    Files.writeString(
        folder.resolve("nginx.conf"),
        """
        daemon off; master_process off; pid nginx.pid;
        events {}
        http {
          access_log off;
          client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;
          upstream localhost { %s }
          server { listen 127.0.0.1:%d; location / { proxy_pass http://localhost; } }
        }
        """
            .formatted(
                servers.stream()
                    .map(server -> "server " + server.host() + ":" + server.port() + ";")
                    .collect(Collectors.joining(" ")),
                port));
    process =
        new Child(folder, PROGRAM, "-p", folder.toString(), "-c", "nginx.conf", "-e", "stderr");
    eventually(() -> assertThat(folder.resolve("nginx.pid")).as(process.output()).exists());
  }

  @Override
  public void close() {
    process.close();
  }
}
