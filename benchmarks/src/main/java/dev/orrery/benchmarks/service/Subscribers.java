package dev.orrery.benchmarks.service;

import dev.orrery.spec.internal.data.Node;
import java.io.IOException;

/** What a thousand subscribers, some of them stalled, do to a world's ticks. */
final class Subscribers {
  private static final String WORLD = "/api/worlds/streams";
  private static final int READING = 980;
  private static final int STALLED = 20;
  private static final int ROUNDS = 2;
  private static final double SECONDS = 4;
  private static final double TARGET = 1.2;

  /** A change of the one watched entity, and a sync. */
  private static final int EVENTS_PER_TICK = 2;

  /** This many notes of half a megabyte are more than the buffers of a socket hold. */
  private static final int NOTES = 6;

  private final Server service;
  private final Tally alone = new Tally();
  private final Tally crowded = new Tally();

  private static final class Tally {
    double seconds;
    double ticks;
    double tickSeconds;
    long gaps;
  }

  private Subscribers(Server service) {
    this.service = service;
  }

  static void measure(Server service) throws IOException {
    service.send(
        "POST",
        "/api/worlds",
        """
        name: streams
        paused: true
        tickRate: 60
        modules: [motion]
        entities:
          - {key: star, components: {position: [0, 0], velocity: [1, 1], note: ''}}
          - {count: 100000, components: {position: [0, 0], velocity: [1, 1]}}
        """);
    new Subscribers(service).measure();
    service.send("DELETE", WORLD, "");
  }

  private void measure() throws IOException {
    try (Audience audience = audience()) {
      audience.join(1, false);
      service.send("POST", WORLD + "/step?ticks=20000", "");
    }
    listen(READING, 0, new Tally());
    for (int round = 0; round < ROUNDS; round++) {
      listen(1, 0, alone);
      listen(READING, STALLED, crowded);
    }
    double ratio = (crowded.tickSeconds / crowded.ticks) / (alone.tickSeconds / alone.ticks);
    ResultTable.head(
        "subscribers",
        "stalled",
        "ticks a second",
        "mean tick, microseconds",
        "x",
        "events lost",
        "target");
    row(1, 0, alone, 1, "");
    row(
        READING + STALLED,
        STALLED,
        crowded,
        ratio,
        ResultTable.verdict("none lost", crowded.gaps == 0)
            + "; "
            + ResultTable.verdict(TARGET + " x", ratio <= TARGET));
  }

  private static void row(int subscribers, int stalled, Tally tally, double ratio, String verdict) {
    long micros = Math.round(tally.tickSeconds / tally.ticks * 1e6);
    ResultTable.row(
        subscribers, stalled, tally.ticks / tally.seconds, micros, ratio, tally.gaps, verdict);
  }

  private Audience audience() throws IOException {
    return new Audience(service, WORLD + "/events?with=position,note");
  }

  private void listen(int reading, int stalled, Tally tally) throws IOException {
    try (Audience audience = audience()) {
      audience.join(stalled, true);
      for (int note = 0; stalled > 0 && note <= NOTES; note++) {
        String text = Integer.toString(note).repeat(note == NOTES ? 0 : 1 << 19);
        service.send("PUT", WORLD + "/entities/star/components/note", '"' + text + '"');
      }
      audience.join(reading, false);
      long firstEvent = audience.newest();
      long firstTick =
          service.send("POST", WORLD + "/resume", "").get("tick").whole(0, 0, Long.MAX_VALUE);
      audience.readFor(1);
      add(tally, -1);
      audience.readFor(SECONDS);
      add(tally, 1);
      long ticks =
          service.send("POST", WORLD + "/pause", "").get("tick").whole(0, 0, Long.MAX_VALUE)
              - firstTick;
      tally.gaps += audience.catchUpTo(firstEvent + EVENTS_PER_TICK * ticks);
    }
  }

  private void add(Tally tally, int sign) {
    Node meter = service.get("/actuator/metrics/orrery.tick.duration?tag=world:streams");
    tally.seconds += sign * (System.nanoTime() / 1e9);
    tally.ticks += sign * statistic(meter, "COUNT");
    tally.tickSeconds += sign * statistic(meter, "TOTAL_TIME");
  }

  private static double statistic(Node meter, String name) {
    return meter.get("measurements").oneOrMany().stream()
        .filter(measurement -> measurement.get("statistic").text().equals(name))
        .map(measurement -> Double.valueOf(String.valueOf(measurement.get("value").value())))
        .findFirst()
        .orElseThrow();
  }
}
