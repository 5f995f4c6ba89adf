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
  private final String address;
  private final String url;

  public Postgres() throws IOException {
    this("127.0.0.1");
  }

  /** One that listens on this address of the machine, and trusts its subnet. */
  public Postgres(String address) throws IOException {
    this.address = address;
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

  /** Takes a base backup: a replica that lags from now on. */
  public void makeReplica() throws IOException {
    script("copy");
  }

  /** Kills the server, and has the replica take its address. */
  public void failOver() throws IOException {
    kill();
    FileSystemUtils.deleteRecursively(folder);
    Files.move(Path.of(folder + ".copy"), folder);
    start();
  }

  public int port() {
    return port;
  }

  public void kill() throws IOException {
    script("kill");
  }

  private String script(String verb) throws IOException {
    Process script =
        new ProcessBuilder(
                "../.ci/postgres", verb, folder.toString(), String.valueOf(port), address)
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
