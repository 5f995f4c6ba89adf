package dev.orrery.service.internal.streams;

import static dev.orrery.service.testing.Client.encode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FramesTest extends ServiceTest {
  private Client line() {
    return world(
        """
        components: {n: int, spare: int},
        entities: [{key: a, components: {n: 1}}, {key: b, components: {n: 5}}, {key: c}]""");
  }

  @Test
  void theFirstFrameComesAtOnceWithAnArrayForEachColumn() {
    String columns = "column=n&column=" + encode("vec2(self.id, 0)");
    try (EventStream frames = line().frames("fps=0.001&" + columns)) {
      frames
          .next()
          .is(
              "frame",
              "{tick: 0, total: 3, ids: [1, 2, 3], columns: [[1, 5, null], [{x: 1, y: 0}, {x: 2, y: 0}, {x: 3, y: 0}]]}");
    }
  }

  @Test
  void noFrameComesWhileTheWorldIsUnchanged() {
    Client world = line();
    try (EventStream frames = world.frames("fps=240&with=n&column=n&limit=1")) {
      frames.next().is("frame", "{total: 2, ids: [1], columns: [[1]]}");
      world.get("/entities");
      world.send("PATCH", "/entities/a", "{components: {n: text}}").problem(422);
      // A heartbeat comes only after a silence of many frames' time.
      assertThat(Stream.generate(frames::line).filter(line -> !line.isEmpty()).limit(2))
          .containsOnly(": keep-alive");
      world.patch("a", "{n: 2}");
      frames.next().is("frame", "{columns: [[2]]}");
    }
  }

  @Test
  void aBurstIsThinnedAndEndsOnTheLatestState() {
    Client world = line();
    try (EventStream frames = world.frames("fps=5&column=tick&limit=1")) {
      frames.next().is("frame", "{tick: 0}");
      world.post("/step?ticks=5000");
      int count = 0;
      Tree frame;
      do {
        frame = frames.next().data();
        frame.has("{columns: [[%s]]}", frame.whole("tick"));
        count++;
      } while (frame.whole("tick") < 5000);
      assertThat(count).isLessThan(500);
    }
  }

  @Test
  void itsWhereMayFollowAnotherEntity() {
    Client world = line();
    try (EventStream frames = world.frames("fps=240&where=" + encode("n > entity('a').n"))) {
      frames.next().is("frame", "{ids: [2]}");
      world.patch("a", "{n: 9}");
      frames.next().is("frame", "{total: 0, ids: []}");
    }
  }

  @Test
  void itEndsWhenAColumnLosesItsComponent() {
    Client world = line();
    try (EventStream frames = world.frames("fps=240&column=spare")) {
      frames.next().is("frame", "{total: 3}");
      world.delete("/components/spare");
      assertThat(frames.next()).isNull();
    }
  }

  @Test
  void itIsClosedWithItsWorld() {
    Client world = line();
    try (EventStream frames = world.frames("fps=0.001")) {
      frames.next().is("frame", "{total: 3}");
      world.post("/step");
      world.delete("");
      frames.next().is("closed", "{reason: deleted}");
      assertThat(frames.next()).isNull();
    }
  }

  @Test
  void oneFrameShowsAKeptTickWithALayerAsShades() {
    Client world =
        world(
            """
      space: {size: [2, 2]}, layers: {heat: [[1, 2], [3, .nan]], wall: bool}, entities: [{components: {n: 0}}],
      rules: [{name: up, with: [n], do: [{increase: {n: 1, "heat[vec2(0, 0)]": 1}}]}]
      """);
    world.post("/step?ticks=5");
    String cells = Base64.getEncoder().encodeToString(new byte[] {0, 127, (byte) 254, (byte) 255});
    world
        .get("/frame?tick=0&column=n&shades=heat")
        .is(
            "{tick: 0, total: 1, ids: [1], columns: [[0]], shades: {width: 2, height: 2, min: 1, max: 3, cells: '%s'}}",
            cells);
    world
        .get("/frame?column=n&shades=wall")
        .has("{tick: 5, columns: [[5]]}")
        .at("shades")
        .has("{min: 0, max: 1, cells: AAAAAA==}");
    world.send("GET", "/frame?shades=heet").problem(422);
  }
}
