package dev.orrery.benchmarks.service;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** How many small requests the service answers, beside a server that has less to do. */
final class Requests {
  private static final int CLIENTS = 32;
  private static final int ROUNDS = 5;
  private static final double ROUND_SECONDS = 1;

  /** On two cores, the JIT compiler needs about this many requests to be done. */
  private static final int WARM_UP_REQUESTS = 300_000;

  private static final int MOST_WARM_UP_SECONDS = 70;

  /** Until half of those are answered, one client alone leaves the compiler a core. */
  private static final int QUIET_REQUESTS = WARM_UP_REQUESTS / 2;

  private record Contender(String name, Server server, LongFunction<byte[]> requests) {
    Load.Result saturate(double seconds) throws IOException {
      return Load.closedLoop(server, requests, CLIENTS, seconds);
    }
  }

  private Requests() {}

  static void read(Server service, Server bare) throws IOException {
    service.send(
        "POST",
        "/api/worlds",
        """
        name: read
        components: {position: vec2, velocity: vec2}
        entities:
          - {key: ship, components: {health: 80, position: [1, 2], velocity: [3, 4]}}
          - {count: 999, components: {position: [0, 0], velocity: [1, 1], moving: {}}}
        rules: [{name: move, with: [moving], do: [{set: {position: position + velocity * dt}}]}]
        """);
    String path = "/api/worlds/read/entities/ship";
    Map<String, @Nullable Object> entity = new HashMap<>(service.get(path).map());
    entity.replace("tick", 1L);
    if (!entity.equals(bare.get(path).map())) {
      throw new IllegalStateException(entity + " is not " + bare.get(path).map());
    }
    byte[] plain = Load.request("GET", path, "");
    compare(
        "reading one entity",
        0.7,
        List.of(
            new Contender("a bare controller", bare, n -> plain),
            new Contender("Orrery", service, n -> plain)));
    service.send("DELETE", "/api/worlds/read", "");
  }

  static void write(Server stored, Server unstored) throws IOException {
    for (Server server : List.of(stored, unstored)) {
      server.send(
          "POST", "/api/worlds", "{name: write, entities: [{count: 32, components: {n: 0}}]}");
    }
    LongFunction<byte[]> patches =
        n ->
            Load.request(
                "PATCH",
                "/api/worlds/write/entities/" + (1 + n % CLIENTS),
                "{\"components\":{\"n\":" + n + "}}");
    compare(
        "patching one entity",
        0.5,
        List.of(
            new Contender("store off", unstored, patches),
            new Contender("store on", stored, patches)));
    stored.send("DELETE", "/api/worlds/write", "");
  }

  /** The last contender is held against the first. They take turns, so noise meets all alike. */
  private static void compare(String work, double target, List<Contender> contenders)
      throws IOException {
    List<List<Load.Result>> rounds = new ArrayList<>();
    for (Contender contender : contenders) {
      rounds.add(new ArrayList<>());
      double answered = 0;
      for (int s = 0; s < MOST_WARM_UP_SECONDS && answered < WARM_UP_REQUESTS; s++) {
        int clients = answered < QUIET_REQUESTS && s < MOST_WARM_UP_SECONDS / 2 ? 1 : CLIENTS;
        answered += Load.closedLoop(contender.server, contender.requests, clients, 1).perSecond();
      }
    }
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < contenders.size(); i++) {
        rounds.get(i).add(contenders.get(i).saturate(ROUND_SECONDS));
      }
    }
    List<Load.Result> medians = rounds.stream().map(Requests::median).toList();
    long rate = (long) medians.stream().mapToDouble(Load.Result::perSecond).min().orElseThrow() / 2;
    ResultTable.head(
        work,
        "requests a second",
        "x the first",
        "CPU a request, microseconds",
        "ms at " + rate + " a second: 50%",
        "99%",
        "99.9%",
        "target");
    for (int i = 0; i < contenders.size(); i++) {
      Contender contender = contenders.get(i);
      double ratio = medians.get(i).perSecond() / medians.get(0).perSecond();
      ResultTable.row(
          contender.name,
          Math.round(medians.get(i).perSecond()),
          ratio,
          Math.round(medians.get(i).cpuMicros()),
          Load.openLoop(contender.server, contender.requests, (double) rate, 3).percentiles(),
          i < contenders.size() - 1 ? "" : ResultTable.verdict(target + " x", ratio >= target));
    }
  }

  private static Load.Result median(List<Load.Result> rounds) {
    return rounds.stream()
        .sorted(Comparator.comparing(Load.Result::perSecond))
        .toList()
        .get(rounds.size() / 2);
  }
}
