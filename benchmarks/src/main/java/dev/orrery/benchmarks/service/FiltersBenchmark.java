package dev.orrery.benchmarks.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

/** What many streams with different filters, each of which matches little, cost a world. */
final class FiltersBenchmark {
  private static final String WORLD = "/api/worlds/filters";
  private static final int ROUNDS = 3;
  private static final double TARGET = 2;

  private FiltersBenchmark() {}

  static void measure(Server service) throws IOException {
    service.send(
        "POST",
        "/api/worlds",
        """
        name: filters
        paused: true
        modules: [motion]
        entities:
          - count: 100000
            set: {position: "vec2(index, 0)", velocity: "vec2(0, 1)"}
        """);
    ResultTable.head(
        "streams", "tick, microseconds", "each stream, in bare ticks", "status", "target");
    double bare = microsPerTick(service, 5000);
    ResultTable.row(0, bare, "", status(service), "");
    List<Audience> audiences = new ArrayList<>();
    try {
      for (int count : new int[] {1, 100, 1000}) {
        while (audiences.size() < count) {
          int from = 97 * audiences.size();
          String where = "position.x >= " + from + " && position.x < " + (from + 2);
          Audience audience =
              new Audience(
                  service,
                  WORLD + "/events?with=position&where=" + URLEncoder.encode(where, UTF_8));
          audiences.add(audience);
          audience.join(1, false);
        }
        double micros = microsPerTick(service, count == 1000 ? 20 : 150);
        double each = (micros - bare) / count / bare;
        ResultTable.row(
            count,
            micros,
            each,
            status(service),
            count == 100 ? ResultTable.verdict(TARGET + " x", each <= TARGET) : "");
      }
    } finally {
      for (Audience audience : audiences) {
        audience.close();
      }
    }
    service.send("DELETE", WORLD, "");
  }

  /** The best of some rounds. The events fit into the sockets' buffers, so nobody has to read. */
  private static double microsPerTick(Server service, int ticks) {
    double best = Double.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      service.send("POST", WORLD + "/step?ticks=" + ticks, "");
      best = Math.min(best, (System.nanoTime() - start) / 1e3 / ticks);
    }
    return best;
  }

  private static String status(Server service) {
    return service.get(WORLD).get("status").text();
  }
}
