package dev.orrery.service.internal.worlds;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.Response;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.support.PropertiesLoaderUtils;

class CopyRoutesTest extends ServiceTest {
  private static final String DICE =
      "entities: [{key: a, components: {luck: 0.0}}], rules: [{name: roll, with: [luck], do: [{increase: {luck: 'random()'}}]}], probes: {total: 'entities(luck).sum(e, e.luck)'}";

  static byte[] snapshot(Client world, String query) throws IOException {
    URI uri = URI.create("http://127.0.0.1:" + world.port() + world.base() + "/snapshot" + query);
    try (InputStream in = uri.toURL().openStream()) {
      return in.readAllBytes();
    }
  }

  private Client named(String name) {
    return new Client(api.port(), "/api/worlds/" + name);
  }

  @Test
  void anUploadGoesOnAsTheOriginalWhateverItIsSentAs() throws IOException {
    Client world = world(DICE + ", description: dice, tickRate: 5, seed: 4");
    world.post("/step?ticks=3");
    byte[] bytes = snapshot(world, "");
    api.sendBytes("POST", "/api/worlds", bytes).problem(409);
    Response created =
        api.sendBytes(
            "POST",
            "/api/worlds?name=copy",
            bytes,
            "Content-Type",
            "application/x-www-form-urlencoded");
    created.expect(201).has("{status: paused, tick: 3, description: dice, tickRate: 5.0, seed: 4}");
    assertThat(created.header("Location")).isEqualTo("/api/worlds/copy");
    for (Client each : List.of(world, named("copy"))) {
      each.post("/step?ticks=2");
      assertThat(each.spawn("{}")).isEqualTo(2);
    }
    assertThat(named("copy").get("/checksum")).isEqualTo(world.get("/checksum"));
    assertThat(named("copy").get("/samples")).isEqualTo(world.get("/samples"));
    api.sendBytes("POST", "/api/worlds?replace&paused=false", snapshot(world, "?tick=1"))
        .expect(201)
        .has("{name: w, tick: 1, status: running}");
  }

  @Test
  void aDamagedOrNewerSnapshotIsRefusedWithTheReason() throws IOException {
    byte[] bytes = snapshot(world(DICE), "");
    byte[] altered = bytes.clone();
    altered[bytes.length / 2] ^= 1;
    byte[] newer = bytes.clone();
    newer[11] = 9;
    byte[] unbroken = new String(bytes, ISO_8859_1).replaceAll("[\r\n]", "").getBytes(ISO_8859_1);
    Map.of(
            "truncated",
            Arrays.copyOf(bytes, bytes.length - 9),
            "altered",
            altered,
            "newer",
            newer,
            "--data-binary",
            unbroken)
        .forEach(
            (reason, body) ->
                assertThat(
                        api.sendBytes("POST", "/api/worlds?name=bad", body)
                            .problem(400)
                            .text("detail"))
                    .contains(reason));
    api.send("GET", "/api/worlds/bad").problem(404);
  }

  @Test
  void aForkOfThePastHasItsWritesAndSamplesAndMayTakeAnotherSeed() {
    Client world = world(DICE);
    world.post("/step?ticks=2");
    world.patch("a", "{luck: 100}");
    Tree atTwo = world.get("/checksum");
    Tree samples = world.get("/samples");
    world.post("/step?ticks=2");
    world
        .send("POST", "/fork", "{name: same, tick: 2}")
        .expect(201)
        .has("{status: paused, tick: 2}");
    world.send("POST", "/fork", "{name: other, tick: 2, seed: 8}").expect(201).has("{seed: 8}");
    assertThat(named("other").get("/checksum")).isEqualTo(atTwo);
    assertThat(named("same").get("/samples")).isEqualTo(samples);
    named("same").post("/step?ticks=2");
    named("other").post("/step?ticks=2");
    assertThat(world.get("/checksum"))
        .isEqualTo(named("same").get("/checksum"))
        .isNotEqualTo(named("other").get("/checksum"));
    assertThat(
            named("same")
                .send("POST", "/fork", "{name: x, tick: 1}")
                .problem(422)
                .has("{pointer: /tick}")
                .text("detail"))
        .contains("from 2 to 4");
  }

  @Test
  void aWrongForkNamesThePlace() {
    Client world = world("");
    world.send("POST", "/fork").problem(422);
    world.send("POST", "/fork", "{name: w}").problem(409).has("{pointer: /name}");
    world.send("POST", "/fork", "{name: x, tick: -1}").problem(422).has("{pointer: /tick}");
    world.send("POST", "/fork", "{name: x, sed: 1}").problem(422).has("{pointer: /sed}");
  }

  @Test
  void everyExampleHasOneChecksumStraightThroughASnapshotAndThroughAFork() throws IOException {
    Properties found = new Properties();
    for (Tree example : api.get("/api/examples").at("examples").elements()) {
      String name = example.text("name");
      api.send("POST", "/api/worlds?paused", api.send("GET", "/api/examples/" + name).text())
          .expect(201);
      Client straight = named(name);
      straight.post("/step?ticks=100");
      api.sendBytes("POST", "/api/worlds?name=uploaded&replace", snapshot(straight, ""))
          .expect(201);
      straight.post("/step?ticks=100");
      straight.send("POST", "/fork", "{name: forked, tick: 100}").expect(201);
      for (Client copy : List.of(named("uploaded"), named("forked"))) {
        copy.post("/step?ticks=100");
        assertThat(copy.get("/checksum"))
            .as(name)
            .isEqualTo(straight.get("/checksum").has("{tick: 200}"));
        copy.delete("");
      }
      found.put(name, straight.get("/checksum").text("checksum"));
    }
    // The same on every JDK and machine.
    assertThat(new TreeMap<>(found))
        .isEqualTo(PropertiesLoaderUtils.loadAllProperties("example-checksums.properties"));
  }
}
