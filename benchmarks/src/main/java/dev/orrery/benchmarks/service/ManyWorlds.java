package dev.orrery.benchmarks.service;

import dev.orrery.spec.internal.data.Node;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;

/** Whether a thousand small worlds keep their pace, with and without one that hogs all it can. */
final class ManyWorlds {
  private static final int WORLDS = 1000;
  private static final int TICK_RATE = 20;
  private static final double SECONDS = 10;
  private static final double READS_PER_SECOND = 200;

  /** Counting whole ticks at two moments can be off by this much. */
  private static final double KEEPS_PACE = 0.985;

  private static final String SMALL =
      """
      components: {position: vec2, velocity: vec2}
      entities: [{count: 100, components: {position: [0, 0]}, set: {velocity: "vec2(random(), random())"}}]
      rules: [{name: move, with: [position, velocity], do: [{set: {position: position + velocity * dt}}]}]
      """;

  /** Each tick stays just within the limit on work, and spreads over all cores. */
  private static final String RUNAWAY =
      """
      name: runaway
      tickRate: 1000
      entities: [{count: 10000, components: {x: 0}}]
      rules: [{name: spin, with: [x], do: [{set: {x: "range(90000).sum(i, sqrt(i + x))"}}]}]
      """;

  private ManyWorlds() {}

  static void measure(Server service) throws IOException {
    for (int i = 0; i < WORLDS; i++) {
      service.send("POST", "/api/worlds?name=small-" + i, SMALL + "tickRate: " + TICK_RATE);
    }
    read(service, 3);
    ResultTable.head(
        "1,000 worlds",
        "slowest, ticks a second",
        "mean",
        "cores in use",
        "ms for a read: 50%",
        "99%",
        "99.9%",
        "target");
    watch(service, "alone");
    service.send("POST", "/api/worlds", RUNAWAY);
    read(service, 3);
    watch(service, "beside a runaway");
    Node runaway = service.get("/api/worlds/runaway");
    if (!runaway.get("status").text().equals("running")) {
      throw new IllegalStateException("The runaway has stopped: " + runaway.map());
    }
  }

  private static Load.Result read(Server service, double seconds) throws IOException {
    return Load.openLoop(
        service,
        n -> Load.request("GET", "/api/worlds/small-" + n % WORLDS + "/entities/1", ""),
        READS_PER_SECOND,
        seconds);
  }

  private static void watch(Server service, String title) throws IOException {
    long start = System.nanoTime();
    Map<String, Long> before = ticks(service);
    long cpu = service.cpuNanos();
    Load.Result reads = read(service, SECONDS);
    double seconds = (System.nanoTime() - start) / 1e9;
    Map<String, Long> after = ticks(service);
    before.forEach((name, tick) -> after.merge(name, -tick, Long::sum));
    DoubleSummaryStatistics paces =
        after.values().stream().mapToDouble(ticks -> ticks / seconds).summaryStatistics();
    ResultTable.row(
        title,
        paces.getMin(),
        paces.getAverage(),
        (service.cpuNanos() - cpu) / 1e9 / seconds,
        reads.percentiles(),
        ResultTable.verdict(
            "all keep pace",
            paces.getCount() == WORLDS && paces.getMin() >= KEEPS_PACE * TICK_RATE));
  }

  private static Map<String, Long> ticks(Server service) {
    Map<String, Long> ticks = new HashMap<>();
    for (Node world : service.get("/api/worlds").get("worlds").oneOrMany()) {
      if (world.get("name").text().startsWith("small-")) {
        ticks.put(world.get("name").text(), world.get("tick").whole(0, 0, Long.MAX_VALUE));
      }
    }
    return ticks;
  }
}
