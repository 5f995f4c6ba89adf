package dev.orrery.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.ServiceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DeterminismTest extends ServiceTest {
  private Client wolvesAndSheep(String name, int seed) throws IOException {
    String spec = Files.readString(Path.of("../examples/wolf-sheep.yaml"));
    api.send("POST", "/api/worlds?paused&name=" + name + "&seed=" + seed, spec).expect(201);
    return new Client(api.port(), "/api/worlds/" + name);
  }

  /** Frames, samples and eval are what the explorer reads. */
  @Test
  void queriesStreamsAndFramesLeaveNoMarkOnARun() throws IOException {
    Client alone = wolvesAndSheep("alone", 5);
    Client watched = wolvesAndSheep("watched", 5);
    Client other = wolvesAndSheep("other", 6);
    alone.post("/step?ticks=10");
    other.post("/step?ticks=10");

    try (EventStream events = watched.stream("with=wolf").started();
        EventStream frames = watched.frames("with=position")) {
      for (int tick = 0; tick < 10; tick++) {
        watched.post("/step?ticks=1");
        assertThat(events.batch()).isNotEmpty();
        watched.get(
            "/entities?with=position&where=" + Client.encode("near(3).size() > random(0, 4)"));
        watched.eval("entities(position).pick()");
        watched.get("/samples");
        watched.stream("with=position&without=wolf&initial").close();
      }
      assertThat(frames.next().name()).isEqualTo("frame");
    }

    assertThat(watched.get("/checksum"))
        .isEqualTo(alone.get("/checksum"))
        .isNotEqualTo(other.get("/checksum"));
  }
}
