package dev.orrery.service.internal.app;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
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
  private static final int REQUESTS = 60;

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
  void aProcessorIsUsedAgainUntilItHasServedAnAsynchronousRequest() throws Exception {
    WebServer server = start();
    try {
      HttpClient client = HttpClient.newHttpClient();
      for (int i = 0; i < REQUESTS; i++) {
        URI uri =
            URI.create("http://127.0.0.1:" + server.getPort() + (isAsync(i) ? "/async" : "/"));
        assertThat(
                client
                    .send(
                        HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding())
                    .statusCode())
            .isEqualTo(200);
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
