package dev.orrery.service.internal.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.junit.jupiter.api.Test;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServer;

class ThriftyProtocolTest {
  private static final int REQUESTS = 600;

  /** For each request, an object that its processor has for life. */
  private final List<Object> processors = new CopyOnWriteArrayList<>();

  @SuppressWarnings("serial")
  private static final class Answers extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
      if (request.getRequestURI().equals("/async")) {
        request.startAsync().complete();
      }
    }
  }

  @Test
  void aProcessorGoesToOtherConnectionsUntilItHasServedAnAsynchronousRequest() throws Exception {
    WebServer server = start();
    try {
      for (int i = 0; i < REQUESTS; i++) {
        assertThat(get(server, isAsync(i) ? "/async" : "/")).startsWith("HTTP/1.1 200");
      }
    } finally {
      server.destroy();
    }

    Set<Object> retired = new HashSet<>();
    for (int i = 0; i < REQUESTS; i++) {
      assertThat(retired).doesNotContain(processors.get(i));
      if (isAsync(i)) {
        retired.add(processors.get(i));
      }
    }
    assertThat(Set.copyOf(processors)).hasSizeLessThan(REQUESTS / 2);
  }

  /**
   * On a connection of its own: a processor may go straight on to its connection's next request.
   */
  private static String get(WebServer server, String path) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.getPort())) {
      String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static boolean isAsync(int request) {
    return request % 10 == 3;
  }

  private WebServer start() {
    TomcatServletWebServerFactory tomcat = new TomcatServletWebServerFactory(0);
    tomcat.setAddress(InetAddress.getLoopbackAddress());
    tomcat.setProtocol(ThriftyProtocol.class.getName());
    tomcat.addEngineValves(
        new ValveBase(true) {
          @Override
          public void invoke(Request request, Response response)
              throws IOException, ServletException {
            processors.add(request.getCoyoteRequest());
            getNext().invoke(request, response);
          }
        });
    WebServer server =
        tomcat.getWebServer(
            context -> {
              var servlet = context.addServlet("answers", new Answers());
              servlet.setAsyncSupported(true);
              servlet.addMapping("/");
            });
    server.start();
    return server;
  }
}
