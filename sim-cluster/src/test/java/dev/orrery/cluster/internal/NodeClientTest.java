package dev.orrery.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.service.internal.http.Parameters;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;

class NodeClientTest {
  private static String target(String query) {
    MockHttpServletRequest request = new MockHttpServletRequest("GET", "/api/worlds/w/entities");
    request.setQueryString(query);
    return NodeClient.targetOf(request);
  }

  @Test
  void aQueryAsPeopleTypeItBecomesAUriThatMeansTheSame() {
    String typed = "where=a[0]>1||b==\"{x}\"%26%26c+<2^`\\";
    assertThat(Parameters.decode(URI.create(target(typed)).getRawQuery()))
        .isEqualTo(Parameters.decode(typed));
    assertThatThrownBy(() -> target("where=a%2==0")).hasMessageContaining("%25");
  }
}
