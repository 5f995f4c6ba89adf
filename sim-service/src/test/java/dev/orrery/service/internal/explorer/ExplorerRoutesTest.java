package dev.orrery.service.internal.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ExplorerRoutesTest extends ServiceTest {
  @Test
  void theRootLeadsToThePage() {
    for (String path : List.of("/", "/explorer")) {
      Response response = api.send("GET", path);
      assertThat(response.status()).isEqualTo(302);
      assertThat(response.header("Location")).isEqualTo("explorer/");
    }
  }

  @Test
  void thePageComesUnderAStrictPolicy() {
    Response page = api.send("GET", "/explorer/");
    assertThat(page.header("Content-Type")).startsWith("text/html");
    assertThat(page.header("Content-Security-Policy"))
        .startsWith("default-src 'none'; script-src 'self' 'sha256-")
        .contains("require-trusted-types-for 'script'")
        .doesNotContain("unsafe", "*", "http");
  }

  @Test
  void everyFileThatThePageNamesIsThere() {
    List<String> files =
        Pattern.compile("\"(?:\\./)?([\\w/.-]+\\.(?:js|css|svg))\"")
            .matcher(api.send("GET", "/explorer/").text())
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(files).contains("main.js", "lib/uplot/dist/uPlot.esm.js");
    for (String file : files) {
      assertThat(api.send("GET", "/explorer/" + file).status()).as(file).isEqualTo(200);
    }
  }

  @Test
  void aFileThatTheBrowserHasIsNotSentAgain() {
    String tag = api.send("GET", "/explorer/main.js").header("ETag");
    assertThat(api.send("GET", "/explorer/main.js", "", "If-None-Match", tag).status())
        .isEqualTo(304);
    assertThat(api.send("GET", "/explorer/icon.svg", "", "If-None-Match", tag).status())
        .isEqualTo(200);
  }

  @Test
  void nothingElseIsServed() {
    for (String path : List.of("nothing.js", "lib", "lib/", "lib/htm/LICENSE")) {
      api.send("GET", "/explorer/" + path).problem(404);
    }
    for (String path : List.of("../examples/boids.yaml", "ui/%2e%2e/main.js")) {
      api.send("GET", "/explorer/" + path).problem(400);
    }
  }
}
