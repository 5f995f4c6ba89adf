package dev.orrery.benchmarks.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The time of each route whose work grows with the world, and with ten times the entities. */
final class BulkRoutes {
  private static final int FEW = 10_000;
  private static final int ROUNDS = 3;
  private static final double LIMIT = 15;
  private static final String WORLD = "/api/worlds/bulk";
  private static final String YAML = "application/yaml";
  private static final String JSON = "application/json";

  private final Server service;
  private final int count;
  private final Map<String, List<Double>> millis = new LinkedHashMap<>();

  private BulkRoutes(Server service, int count) {
    this.service = service;
    this.count = count;
  }

  static void measure(Server service) {
    BulkRoutes few = new BulkRoutes(service, FEW);
    BulkRoutes many = new BulkRoutes(service, 10 * FEW);
    for (int round = 0; round < ROUNDS; round++) {
      many.round();
      few.round();
    }
    ResultTable.head("route", "10,000 entities, ms", "100,000, ms", "x the time", "target");
    for (String route : few.millis.keySet()) {
      double ratio = many.best(route) / few.best(route);
      ResultTable.row(
          route,
          few.best(route),
          many.best(route),
          ratio,
          ResultTable.verdict("15 x", ratio <= LIMIT));
    }
  }

  private double best(String route) {
    return millis.getOrDefault(route, List.of()).stream().min(Double::compare).orElseThrow();
  }

  private void round() {
    flat();
    linked();
    service.send("DELETE", WORLD, "");
  }

  private void flat() {
    String list =
        each(
            ",",
            i ->
                "{\"key\":\"e%d\",\"components\":{\"position\":[%d,1],\"hp\":%d}}"
                    .formatted(i, i, i % 97));
    create("");
    post("spawn a list", "/entities", JSON, "[" + list + "]");
    post("upsert a list", "/entities?upsert=true", JSON, "[" + list.replace(",1]", ",2]") + "]");
    get("query with where and sort", "/entities?sort=hp&where=" + encode("hp > 3"));
    byte[] csv = get("export CSV", "/entities?format=csv&select=position,hp");
    get("eval", "/eval?expr=" + encode("entities(hp).sum(o, near(o.position, 3).size())"));
    get("checksum", "/checksum");
    stream("initial state of a stream", "/events?with=hp&initial=true", "event: sync");
    stream("frame", "/frames?column=position", "data: ");
    byte[] snapshot = get("snapshot", "/snapshot");
    post("fork", "/fork", JSON, "{\"name\":\"bulk-fork\"}");
    service.send("DELETE", "/api/worlds/bulk-fork", "");
    post("run: set", "/run", YAML, "{with: [hp], do: [{set: {hp: hp + 1, hurt: true}}]}");
    post("run: despawn", "/run", YAML, "{with: [hp], do: [{despawn: self}]}");
    String table = new String(csv, UTF_8).replaceAll("(?m)^\\w+,", "");
    post("import CSV", "/entities", "text/csv", table);
    requireEntities(count);
    time(
        "restore",
        () ->
            service.bytes(
                "POST",
                "/api/worlds?name=bulk&replace=true",
                "application/vnd.orrery.snapshot",
                snapshot));
    requireEntities(count);
  }

  private void linked() {
    String family =
        "entities: [{key: root, children: [{count: %d, set: {hp: index, position: 'vec2(index, 0)'}}]}]"
            .formatted(count);
    time("create a world with a family", () -> create(family));
    get("children", "/entities/root/children?recursive=true");
    get("tree", "/tree?expanded=root&offset=" + (count - 10));
    post("copy a family", "/entities", YAML, "{key: twin, copy: root}");
    time("despawn a family", () -> service.send("DELETE", WORLD + "/entities/twin", ""));
    post(
        "run: relate",
        "/run",
        YAML,
        "{with: [hp], do: [{relate: {graph: g, start: parent, end: self}}]}");
    get("relations", "/graphs/g/relations?start=root");
    get("join", "/graphs/g/join?mode=start");
    time(
        "detach all children", () -> service.send("DELETE", WORLD + "/entities/root/children", ""));
    post("spawn with a count", "/entities", YAML, "{count: " + count + ", set: {hp: index}}");
    requireEntities(3 * count + 1);
  }

  private Object create(String more) {
    return service.send(
        "POST",
        "/api/worlds?name=bulk&replace=true",
        "paused: true\ncomponents: {position: vec2, hp: float, hurt: tag}\n" + more);
  }

  private void requireEntities(int expected) {
    if (service.get(WORLD).get("entityCount").whole(0, 0, Long.MAX_VALUE) != expected) {
      throw new IllegalStateException(
          "Expected " + expected + " entities in " + service.get(WORLD).map());
    }
  }

  private String each(String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private byte[] get(String route, String path) {
    return time(route, () -> service.bytes("GET", WORLD + path, "", new byte[0]));
  }

  private void post(String route, String path, String type, String body) {
    byte[] bytes = body.getBytes(UTF_8);
    time(route, () -> service.bytes("POST", WORLD + path, type, bytes));
  }

  private void stream(String route, String path, String lastLine) {
    time(
        route,
        () -> {
          try (BufferedReader lines =
              new BufferedReader(
                  new InputStreamReader(
                      service.open("GET", WORLD + path, "", new byte[0]), UTF_8))) {
            return lines
                .lines()
                .filter(line -> line.startsWith(lastLine))
                .findFirst()
                .orElseThrow();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private <T> T time(String route, Supplier<T> request) {
    long start = System.nanoTime();
    T reply = request.get();
    millis
        .computeIfAbsent(route, first -> new ArrayList<>())
        .add((System.nanoTime() - start) / 1e6);
    return reply;
  }
}
