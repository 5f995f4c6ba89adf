package dev.orrery.benchmarks.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A web server in a JVM that the benchmark has started, and plain requests to it. */
final class Server implements AutoCloseable {
  private static final long START_SECONDS = 120;
  private static final int REPLY_MILLIS = 120_000;

  final InetSocketAddress address;
  private final Process process;
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .executor(Runnable::run)
          .build();

  /** Runs a main class or a source file, and waits until it listens. */
  Server(int port, String heap, String classpath, String main, List<String> properties, Path log)
      throws IOException, InterruptedException {
    address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    // This throws if the port is taken, so that no load goes to somebody else's server.
    new ServerSocket(port, 1, address.getAddress()).close();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:+AlwaysPreTouch",
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:+UseTransparentHugePages",
                "-cp",
                classpath,
                main));
    command.addAll(List.of("--server.address=127.0.0.1", "--server.port=" + port));
    command.addAll(properties);
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(START_SECONDS);
    while (!isListening()) {
      if (process.waitFor(100, TimeUnit.MILLISECONDS) || System.nanoTime() - deadline > 0) {
        close();
        throw new IOException(main + " did not start:\n" + Files.readString(log));
      }
    }
  }

  private boolean isListening() {
    try (Socket socket = new Socket()) {
      socket.connect(address);
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  Node get(String path) {
    return send("GET", path, "");
  }

  Node send(String method, String path, String body) {
    byte[] reply = bytes(method, path, "application/yaml", body.getBytes(UTF_8));
    return Node.root(
        reply.length == 0
            ? null
            : Documents.read(reply, Format.JSON, null, DocumentLimits.DEFAULT));
  }

  /** The whole reply, which must be a success. */
  byte[] bytes(String method, String path, String type, byte[] body) {
    try (InputStream in = open(method, path, type, body)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  InputStream open(String method, String path, String type, byte[] body) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + address.getPort() + path))
            .timeout(Duration.ofMillis(REPLY_MILLIS))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    if (body.length > 0) {
      request.header("Content-Type", type);
    }
    HttpResponse<InputStream> reply =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream()).join();
    if (reply.statusCode() >= 300) {
      throw new IOException(
          method + " " + path + " was refused: " + new String(reply.body().readAllBytes(), UTF_8));
    }
    return reply.body();
  }

  /** The processor time that it has used. */
  long cpuNanos() {
    return process.info().totalCpuDuration().orElseThrow().toNanos();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
