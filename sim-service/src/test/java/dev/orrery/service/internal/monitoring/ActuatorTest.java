package dev.orrery.service.internal.monitoring;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Promises;
import dev.orrery.service.testing.ServiceTest;
import dev.orrery.service.testing.Tree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ActuatorTest extends ServiceTest {
  private String prometheus() {
    return api.send("GET", "/actuator/prometheus").text();
  }

  @Test
  void theListedMetersAndEndpointFieldsAreThere() throws IOException {
    api.createWorld("listed", "modules: [motion], probes: {p: tick}").post("/step");
    List<String> lines = new ArrayList<>();
    for (Tree name : api.get("/actuator/metrics").at("names").elements()) {
      if (String.valueOf(name.value()).startsWith("orrery.")) {
        lines.add("meter " + name.value());
        api.get("/actuator/metrics/" + name.value())
            .at("availableTags")
            .elements()
            .forEach(tag -> lines.add("meter " + name.value() + ", tag " + tag.text("tag")));
      }
    }
    ((Map<?, ?>) api.get("/actuator/worlds").at("worlds/0").value())
        .keySet()
        .forEach(field -> lines.add("GET /actuator/worlds: worlds[]." + field));
    for (String indicator : List.of("worlds", "worldStore")) {
      ((Map<?, ?>) api.get("/actuator/health").at("components/" + indicator + "/details").value())
          .keySet()
          .forEach(
              detail ->
                  lines.add(
                      "GET /actuator/health: components." + indicator + ".details." + detail));
    }
    Promises.assertKept("monitoring.txt", lines);
  }

  @Test
  void probesAndInfoAnswer() {
    api.get("/actuator/health/liveness").has("{status: UP}");
    api.get("/actuator/health/readiness").has("{status: UP}");
    api.get("/actuator/health").at("components/worldStore/details").is("{away: false}");
    assertThat(prometheus().lines()).contains("orrery_store_away 0.0");
    api.get("/actuator/info").at("build").has("{artifact: sim-service}");
  }

  @Test
  void aProbeIsAMeterForAsLongAsItIsDefined() {
    Client world = api.createWorld("probed", "probes: {twice: tick * 2}");
    world.post("/step?ticks=3");
    assertThat(prometheus().lines()).contains("orrery_probe{probe=\"twice\",world=\"probed\"} 6.0");
    world.send("PUT", "/probes/half", "tick / 2").expect(201);
    world.delete("/probes/twice");
    world.post("/step?ticks=2");
    assertThat(
            prometheus().lines().filter(line -> line.contains("probe=") && line.contains("probed")))
        .containsExactly("orrery_probe{probe=\"half\",world=\"probed\"} 2.5");
    world.delete("");
    eventually(() -> assertThat(prometheus()).doesNotContain("world=\"probed\""));
  }

  @Test
  void aWorldIsMeasuredUntilItIsDeleted() {
    Client world =
        api.createWorld(
            "measured",
            "modules: [motion], entities: [{count: 2, components: {position: [0, 0], velocity: [1, 0]}}]");
    try (EventStream stream = world.stream("with=position").started()) {
      world.post("/step?ticks=3");
      assertThat(stream.batch()).hasSize(2);
      api.get("/actuator/worlds")
          .at("worlds/0")
          .has("{name: measured, status: paused, tick: 3, entities: 2, streams: 1, lagMillis: 0}");
      assertThat(prometheus().lines())
          .contains(
              "orrery_entities{world=\"measured\"} 2.0",
              "orrery_streams{world=\"measured\"} 1.0",
              "orrery_events_total{world=\"measured\"} 9.0",
              "orrery_tick_lag_seconds{world=\"measured\"} 0.0",
              "orrery_tick_duration_seconds_count{world=\"measured\"} 3",
              "orrery_system_duration_seconds_count{system=\"motion\",world=\"measured\"} 3");
    }
    eventually(() -> assertThat(prometheus()).contains("orrery_worlds{status=\"paused\"} 1.0"));
    world.delete("");
    eventually(() -> assertThat(prometheus()).doesNotContain("world=\"measured\""));
  }
}
