package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.Orrery;
import dev.orrery.service.test.OrreryTest;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

/** Three contexts, which Spring keeps open side by side, in a project that sets nothing for Orrery. */
class ShopTest {
  private static void check(Orrery orrery) {
    assertThat(orrery.create("{name: till, paused: true, modules: [sales]}").step(2)).isEqualTo(2);
    assertThat(Path.of("data")).doesNotExist();
  }

  @Nested
  @SpringBootTest
  class Plain {
    @Test
    void runsWorlds(@Autowired Orrery orrery) {
      check(orrery);
    }
  }

  @Nested
  @SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
  class Served {
    @Test
    void runsWorlds(@Autowired Orrery orrery) {
      check(orrery);
    }
  }

  @Nested
  @OrreryTest
  class Stepped {
    @Test
    void runsWorlds(@Autowired Orrery orrery) {
      check(orrery);
    }
  }
}
