package dev.orrery.service.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server of one test's own, which that test may kill. */
public final class Postgres implements AutoCloseable {
  private final Path folder = Files.createTempDirectory("orrery-postgres");
  private final int port = freePort();
  private final String url;

  public Postgres() throws IOException {
    url = start();
  }

  /** A port of loopback that nothing listens on just now. */
  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  public String url() {
    return url;
  }

  public String start() throws IOException {
    return script("start");
  }

  public void kill() throws IOException {
    script("kill");
  }

  private String script(String verb) throws IOException {
    Process script =
        new ProcessBuilder("../.ci/postgres", verb, folder.toString(), String.valueOf(port))
            .redirectErrorStream(true)
            .start();
    String output = new String(script.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(script.onExit().join().exitValue()).as(output).isZero();
    return output;
  }

  @Override
  public void close() throws IOException {
    script("stop");
    FileSystemUtils.deleteRecursively(folder);
  }
}
