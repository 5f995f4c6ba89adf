package dev.orrery.service.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.internal.app.OrreryApplication;
import dev.orrery.service.testing.Client;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class BodyIntakeTest {
  /** An application's own filter, at the default place: behind all others. */
  static final class NeedsKey implements Filter {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      if (((HttpServletRequest) request).getHeader("Key") == null) {
        ((HttpServletResponse) response).setStatus(403);
      } else {
        chain.doFilter(request, response);
      }
    }
  }

  @Test
  void aBodyThatIsReceivedWithoutAThreadStillMeetsEveryFilter() {
    // With so few threads, none may wait for a body.
    try (var context =
        OrreryApplication.builder()
            .sources(NeedsKey.class)
            .run(
                "--server.port=0",
                "--server.tomcat.threads.max=4",
                "--server.tomcat.threads.min-spare=1")) {
      Client api =
          new Client(
              context.getEnvironment().getRequiredProperty("local.server.port", Integer.class),
              "/api/worlds");
      assertThat(api.send("POST", "", "{name: w}").status()).isEqualTo(403);
      api.send("POST", "", "{name: w, description: " + "x".repeat(200_000) + "}", "Key", "k")
          .expect(201);
    }
  }
}
