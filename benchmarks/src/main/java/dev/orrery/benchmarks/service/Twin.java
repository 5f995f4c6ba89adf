package dev.orrery.benchmarks.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How many readings the sample twin takes, and what a read of the past costs. */
final class Twin {
  private static final int ASSETS = 50_000;
  private static final int BATCH = 1000;
  private static final int WARM_UP_BATCHES = 300;
  private static final int BATCHES = 300;
  private static final int TARGET_READINGS = 20_000;
  private static final int TICKS = 10_000;
  private static final int READS = 200;
  private static final int TARGET_TICKS = 500;

  private Twin() {}

  /**
   * One client sends a batch when the last is stored. Each reading is observed by two rules and
   * kept in a table.
   */
  static void feed(Server service) throws IOException {
    String world = "/api/worlds/plant";
    service.send("POST", "/api/worlds", Files.readString(Path.of("samples/twin/plant.yaml")));
    String assets =
        IntStream.range(0, ASSETS)
            .mapToObj(i -> "a" + i + ",90\n")
            .collect(Collectors.joining("", "key,sensor.limit\n", ""));
    service.bytes("POST", world + "/entities", "text/csv", assets.getBytes(UTF_8));
    ResultTable.head("a feed in batches of 1,000", "readings a second", "target");
    for (String type : List.of("application/x-ndjson", "text/csv")) {
      long start = 0;
      for (int batch = -WARM_UP_BATCHES; batch < BATCHES; batch++) {
        start = batch == 0 ? System.nanoTime() : start;
        byte[] reply =
            service.bytes(
                "PATCH",
                world + "/entities?newer=reading.at",
                type,
                batch(type, Math.floorMod(batch * BATCH, ASSETS)));
        if (!new String(reply, UTF_8).contains("\"applied\":" + BATCH)) {
          throw new IOException("Readings were rejected: " + new String(reply, UTF_8));
        }
      }
      long perSecond = Math.round(BATCHES * BATCH * 1e9 / (System.nanoTime() - start));
      ResultTable.row(type, perSecond, ResultTable.verdict("20,000", perSecond >= TARGET_READINGS));
    }
    service.send("DELETE", world, "");
  }

  private static byte[] batch(String type, int first) {
    boolean csv = type.equals("text/csv");
    StringBuilder rows = new StringBuilder(csv ? "key,reading.celsius,reading.at\n" : "");
    String at = Instant.now().toString();
    for (int i = first; i < first + BATCH; i++) {
      double celsius = 20 + i % 500 / 10.0;
      rows.append(
          csv
              ? "a" + i + "," + celsius + "," + at + "\n"
              : "{\"key\":\"a"
                  + i
                  + "\",\"components\":{\"reading\":{\"celsius\":"
                  + celsius
                  + ",\"at\":\""
                  + at
                  + "\"}}}\n");
    }
    return rows.toString().getBytes(UTF_8);
  }

  /** The first of two rounds warms the service up. */
  static void past(Server service) {
    String spec =
        new String(service.bytes("GET", "/api/examples/epidemic", "", new byte[0]), UTF_8);
    Random ticks = new Random(1);
    ResultTable.head(
        "round", "tick, microseconds", "first read, in ticks", "later reads: 50%", "99%", "target");
    for (int round = 1; round <= 2; round++) {
      String world = "/api/worlds/epidemic";
      service.send("POST", "/api/worlds?paused", spec);
      double tickNanos =
          nanos(() -> service.send("POST", world + "/step?ticks=" + TICKS, "")) / TICKS;
      double first =
          nanos(() -> service.get(world + "/entities?with=sick&tick=" + (TICKS - 1))) / tickNanos;
      double[] reads =
          DoubleStream.generate(
                  () ->
                      nanos(
                              () ->
                                  service.get(
                                      world + "/entities?with=sick&tick=" + ticks.nextInt(TICKS)))
                          / tickNanos)
              .limit(READS)
              .toArray();
      Arrays.sort(reads);
      double slow = reads[READS * 99 / 100];
      ResultTable.row(
          round,
          tickNanos / 1e3,
          first,
          reads[READS / 2],
          slow,
          ResultTable.verdict("500 ticks", slow <= TARGET_TICKS));
      service.send("DELETE", world, "");
    }
  }

  private static double nanos(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (double) (System.nanoTime() - start);
  }
}
