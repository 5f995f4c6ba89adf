package dev.orrery.service.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;

/** The answer to a request. */
public record Response(int status, HttpHeaders headers, String text) {
  public String header(String name) {
    return headers.firstValue(name).orElse(null);
  }

  /** The body, which must have come with this status. */
  public Tree expect(int wanted) {
    assertThat(status).as(text).isEqualTo(wanted);
    return text.isEmpty() ? new Tree(null) : Tree.parse(text);
  }

  /** The body, which must be a problem of this status that shows nothing of Java. */
  public Tree problem(int wanted) {
    Tree problem = expect(wanted).has("{status: %s}", wanted);
    assertThat(header("Content-Type")).startsWith("application/problem+json");
    assertThat(problem.text("detail"))
        .isNotBlank()
        .doesNotContain("Exception", "java.", "dev.orrery");
    return problem;
  }
}
