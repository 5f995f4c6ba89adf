package dev.orrery.service.internal.streams;

import static dev.orrery.service.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import dev.orrery.service.internal.tomcat.TomcatAutoConfiguration;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.catalina.ThreadBindingListener;
import org.apache.catalina.core.StandardContext;
import org.junit.jupiter.api.Test;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;

/** A graceful shutdown waits for every request that Tomcat counts as open. */
class DroppedStreamTest {
  private static final long HOLD_MILLIS = 300;

  private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
  private final CompletableFuture<Boolean> left = new CompletableFuture<>();
  private final AtomicBoolean pumpWaits = new AtomicBoolean();
  private final CompletableFuture<Boolean> pumpMayRun = new CompletableFuture<>();
  private final CompletableFuture<Boolean> failed = new CompletableFuture<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();

  private static void linger(CompletableFuture<Boolean> until) {
    until.completeOnTimeout(false, HOLD_MILLIS, TimeUnit.MILLISECONDS).join();
  }

  @SuppressWarnings("serial")
  private final class Endless extends HttpServlet implements Connection.Source {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      arrived.complete(true);
      left.join();
      // it.
      Executor held =
          pump -> {
            pumpWaits.set(true);
            var unused = pumpMayRun.thenRunAsync(pump, work -> new Thread(work).start());
          };
      new Connection(slowToComplete(request), held, this).start();
    }

    /** Makes the moment between the failure of a write and the end of its response a long one. */
    private HttpServletRequest slowToComplete(HttpServletRequest request) {
      AsyncContext real = request.startAsync();
      AsyncContext slow = mock(AsyncContext.class, delegatesTo(real));
      doAnswer(
              call -> {
                failed.complete(true);
                linger(new CompletableFuture<>());
                real.complete();
                return null;
              })
          .when(slow)
          .complete();
      return new HttpServletRequestWrapper(request) {
        @Override
        public AsyncContext startAsync() {
          return slow;
        }
      };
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

  /**
   * Keeps Tomcat's thread just behind its callback while the write fails, unless that waits for it.
   */
  private final class Lingering implements ThreadBindingListener {
    @Override
    public void bind() {}

    @Override
    public void unbind() {
      if (pumpWaits.get() && pumpMayRun.complete(true)) {
        linger(failed.copy());
      }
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
                servlets -> {
                  var servlet = servlets.addServlet("endless", new Endless());
                  servlet.setAsyncSupported(true);
                  servlet.addMapping("/");
                });
    server.start();
    StandardContext context = (StandardContext) server.getTomcat().getHost().findChildren()[0];
    context.setThreadBindingListener(new Lingering());
    try {
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.getPort())) {
        socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
        arrived.join();
        socket.setSoLinger(true, 0);
      }
      left.complete(true);
      released.join();

      eventually(() -> assertThat(context.getInProgressAsyncCount()).isZero());
    } finally {
      server.destroy();
    }
  }
}
