package dev.orrery.service.internal.streams;

import static dev.orrery.service.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.internal.tomcat.TomcatAutoConfiguration;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.catalina.core.StandardContext;
import org.junit.jupiter.api.Test;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;

/** A graceful shutdown waits for every request that Tomcat counts as open. */
class DroppedStreamTest {
  private static final long HOLD_MILLIS = 300;

  private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
  private final CompletableFuture<Boolean> left = new CompletableFuture<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();

  @SuppressWarnings("serial")
  private final class Endless extends HttpServlet implements Connection.Source {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      arrived.complete(true);
      left.join();
      // Tomcat's thread stays in its callback while the write fails, unless that has to wait for
      // it.
      Executor lingering =
          pump ->
              CompletableFuture.runAsync(pump, work -> new Thread(work).start())
                  .completeOnTimeout(null, HOLD_MILLIS, TimeUnit.MILLISECONDS)
                  .join();
      new Connection(request, lingering, this).start();
    }

    @Override
    public ByteBuffer next(HttpServletResponse response) {
      return ByteBuffer.allocate(1 << 16);
    }

    @Override
    public boolean isFinished() {
      return false;
    }

    @Override
    public void release() {
      released.complete(true);
    }
  }

  @Test
  void aWriteThatFailsWhileTomcatCallsBackLeavesNoRequestOpen() throws IOException {
    TomcatServletWebServerFactory factory = new TomcatServletWebServerFactory(0);
    factory.setAddress(InetAddress.getLoopbackAddress());
    new TomcatAutoConfiguration().orreryProtocol().customize(factory);
    TomcatWebServer server =
        (TomcatWebServer)
            factory.getWebServer(
                context -> {
                  var servlet = context.addServlet("endless", new Endless());
                  servlet.setAsyncSupported(true);
                  servlet.addMapping("/");
                });
    server.start();
    try {
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.getPort())) {
        socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
        arrived.join();
        socket.setSoLinger(true, 0);
      }
      left.complete(true);
      released.join();
      StandardContext context = (StandardContext) server.getTomcat().getHost().findChildren()[0];
      eventually(() -> assertThat(context.getInProgressAsyncCount()).isZero());
    } finally {
      server.destroy();
    }
  }
}
