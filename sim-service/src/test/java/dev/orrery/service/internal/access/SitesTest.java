package dev.orrery.service.internal.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.web.MockFilterChain;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

/** The service without tokens. Hosts and origins here are header values, sent to loopback. */
class SitesTest extends ServiceTest {
  @ParameterizedTest
  @CsvSource({
    "localhost:8080, 200",
    "LOCALHOST., 200",
    "orrery.localhost, 200",
    "127.0.0.2:1, 200",
    "[::1]:8080, 200",
    "sim.example.com:443, 200",
    "a.lab.example, 200",
    "other.example, 403",
    "localhost.other.example, 403",
    "127.0.0.1.other.example, 403",
    "notlocalhost, 403",
    "xsim.example.com, 403",
    "xlab.example, 403",
    "192.0.2.7:8080, 403",
    "0.0.0.0:8080, 403"
  })
  void onlyLoopbackAndChosenHostsAreAnswered(String host, int status) {
    for (String path : List.of("/api/worlds", "/actuator/health")) {
      assertThat(api.statusOf("GET", path, "Host: " + host, "X-Forwarded-Host: localhost"))
          .isEqualTo(status);
    }
  }

  @ParameterizedTest
  @CsvSource({"192.0.2.7:8080, 200", "[2001:db8::7], 200", "other.example, 403"})
  void anOpenServiceAlsoAnswersToAddresses(String host, int status)
      throws IOException, ServletException {
    MockHttpServletRequest request = new MockHttpServletRequest("GET", "/api/worlds");
    request.addHeader("Host", host);
    MockHttpServletResponse response = new MockHttpServletResponse();
    new SiteGuard(
            new AccessProperties(List.of(), List.of(), true, List.of(), List.of(), List.of()), true)
        .doFilter(request, response, new MockFilterChain());
    assertThat(response.getStatus()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:8080, http://localhost:8080, , 200",
    "sim.example.com, https://sim.example.com, , 200",
    "127.0.0.1:8080, http://localhost, same-origin, 200",
    "localhost:8080, https://app.example.com, cross-site, 200",
    "localhost:8080, http://localhost:3000, same-site, 403",
    "localhost:8080, https://other.example, cross-site, 403",
    "localhost:8080, https://app.example.com.other.example, , 403",
    "localhost:8080, null, , 403"
  })
  void aWriteFromAnotherSiteIsRefused(String host, String origin, String fetchSite, int status) {
    Client world = world("");
    String[] headers = {
      "Host: " + host,
      "Origin: " + origin,
      fetchSite == null ? "Accept: */*" : "Sec-Fetch-Site: " + fetchSite
    };
    assertThat(world.statusOf("POST", "/step", headers)).isEqualTo(status);
    world.get("").has("{tick: %s}", status == 200 ? 1 : 0);
  }

  @Test
  void onlyAChosenSiteMayReadReplies() {
    String allow = "Access-Control-Allow-Origin";
    assertThat(api.send("GET", "/api/worlds", "", "Origin", "https://other.example").header(allow))
        .isNull();
    assertThat(preflight("https://other.example").problem(403).text("detail"))
        .contains("orrery.access.allowed-origins");
    Response allowed = preflight("https://app.example.com");
    assertThat(allowed.header(allow)).isEqualTo("https://app.example.com");
    assertThat(allowed.header("Access-Control-Allow-Headers")).isEqualTo("authorization");
    assertThat(allowed.header("Access-Control-Allow-Methods")).isEqualTo("PATCH");
    assertThat(allowed.header("Content-Security-Policy"))
        .isEqualTo("frame-ancestors 'self' https://app.example.com");
  }

  private Response preflight(String origin) {
    return api.send(
        "OPTIONS",
        "/api/worlds/w",
        "",
        "Origin",
        origin,
        "Access-Control-Request-Method",
        "PATCH",
        "Access-Control-Request-Headers",
        "authorization");
  }

  @Test
  void aPageMayUseATicketThoughNoneIsNeeded() {
    String ticket = api.send("POST", "/api/tickets", "{world: w}").expect(200).text("ticket");
    world("").stream("ticket=" + ticket).started().close();
    api.get("/actuator/health").at("components/worlds/details").has("{count: 1}");
  }
}
