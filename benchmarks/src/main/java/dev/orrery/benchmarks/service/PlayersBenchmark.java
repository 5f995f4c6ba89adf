package dev.orrery.benchmarks.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.HdrHistogram.Histogram;

/** 500 players among 10,000 moving entities, each of whom sees about 50 . */
final class PlayersBenchmark {
  private static final String WORLD = "/api/worlds/players";
  private static final int COUNT = 500;
  private static final double WARM_UP_SECONDS = 20;
  private static final double SECONDS = 15;
  private static final long CALL_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(4);
  private static final int GZIP_HEAD_BYTES = 10;

  private final Server service;
  private final List<Client> clients = new ArrayList<>();
  private final byte[] inflated = new byte[1 << 16];
  private final Histogram latencies = new Histogram(3);
  private long wireBytes;
  private long rows;
  private long deltas;

  private PlayersBenchmark(Server service) {
    this.service = service;
  }

  /** Inflates one player's stream, and counts what it gets. */
  private final class Client implements HttpReply.Body {
    final HttpReply reply = new HttpReply(this);
    final String ticket;
    final AtomicLong calledNanos = new AtomicLong();
    private final Inflater inflater = new Inflater(true);
    private final StringBuilder text = new StringBuilder();
    private int headLeft = GZIP_HEAD_BYTES;

    Client(String ticket) {
      this.ticket = ticket;
    }

    @Override
    public void take(byte[] bytes, int from, int to) {
      int skipped = Math.min(headLeft, to - from);
      headLeft -= skipped;
      inflater.setInput(bytes, from + skipped, to - from - skipped);
      try {
        for (int count = inflater.inflate(inflated);
            count > 0;
            count = inflater.inflate(inflated)) {
          text.append(new String(inflated, 0, count, ISO_8859_1));
        }
      } catch (DataFormatException e) {
        throw new IllegalStateException("The stream is not gzip", e);
      }
      for (int end = text.indexOf("\n\n"); end >= 0; end = text.indexOf("\n\n")) {
        count(text.substring(0, end));
        text.delete(0, end + 2);
      }
    }

    private void count(String event) {
      if (event.contains("\"view\":\"around\"")) {
        deltas++;
        for (int at = event.indexOf('['); event.charAt(at) != ']'; at++) {
          rows += event.charAt(at) == ',' || event.charAt(at) == '[' ? 1 : 0;
        }
      } else if (event.contains("\"view\":\"me\"") && calledNanos.get() != 0) {
        latencies.recordValue((System.nanoTime() - calledNanos.getAndSet(0)) / 1000);
      }
    }
  }

  static void measure(Server service) throws IOException {
    service.send(
        "POST",
        "/api/worlds",
        """
        name: players
        tickRate: 20
        space: {size: [1000, 1000], wrap: true}
        components: {position: vec2, velocity: vec2, orders: int}
        prefabs:
          ship:
            set: {position: "vec2(random(0, 1000), random(0, 1000))", velocity: "rotate(vec2(30, 0), random(0, 2 * pi))", orders: 0}
        entities: [{prefab: ship, count: 10000}]
        rules:
          - {name: move, with: [position, velocity], do: [{set: {position: confine(position + velocity * dt)}}]}
          - {name: steer, args: {turn: float}, with: [velocity], do: [{set: {velocity: "rotate(velocity, args.turn)"}}, {increase: {orders: 1}}]}
        players:
          prefab: ship
          max: 500
          calls: [steer]
          sees:
            around: {with: [position], within: 39, show: {x: round(position.x), y: round(position.y)}}
            me: {with: [orders], within: 0, where: self == viewer, show: {orders: orders}}
        """);
    new PlayersBenchmark(service).measure();
    service.send("DELETE", WORLD, "");
  }

  private void measure() throws IOException {
    for (int i = 0; i < COUNT; i++) {
      clients.add(
          new Client(
              service.send("POST", WORLD + "/players", "{name: p" + i + "}").get("ticket").text()));
    }
    AtomicBoolean playing = new AtomicBoolean(true);
    try (Selector selector = Selector.open()) {
      for (Client client : clients) {
        SocketChannel channel = SocketChannel.open(service.address);
        String request =
            "GET "
                + WORLD
                + "/play?ticket="
                + client.ticket
                + " HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n\r\n";
        channel.write(ByteBuffer.wrap(request.getBytes(ISO_8859_1)));
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, client);
      }
      CompletableFuture<?> caller = CompletableFuture.runAsync(() -> callWhile(playing));
      readFor(selector, WARM_UP_SECONDS);
      report(selector);
      playing.set(false);
      caller.join();
      for (SelectionKey key : selector.keys()) {
        key.channel().close();
      }
    }
  }

  private void report(Selector selector) throws IOException {
    wireBytes = 0;
    rows = 0;
    deltas = 0;
    latencies.reset();
    long cpu = service.cpuNanos();
    long firstTick = tick();
    readFor(selector, SECONDS);
    double pace = (tick() - firstTick) / SECONDS;
    double bytes = (double) wireBytes / rows;
    ResultTable.head(
        "ticks a second",
        "deltas a second for each",
        "entities in a delta",
        "bytes for each",
        "calls a second",
        "call to delta, ms: 50%",
        "99%",
        "cores",
        "target");
    ResultTable.row(
        pace,
        deltas / SECONDS / COUNT,
        (double) rows / deltas,
        bytes,
        latencies.getTotalCount() / SECONDS,
        latencies.getValueAtPercentile(50) / 1e3,
        latencies.getValueAtPercentile(99) / 1e3,
        (service.cpuNanos() - cpu) / 1e9 / SECONDS,
        ResultTable.verdict("20 ticks", pace >= 19.8)
            + "; "
            + ResultTable.verdict("8 bytes", bytes <= 8));
  }

  private long tick() {
    return service.get(WORLD).get("tick").whole(0, 0, Long.MAX_VALUE);
  }

  private void callWhile(AtomicBoolean playing) {
    for (int turn = 0; playing.get(); turn++) {
      Client client = clients.get(turn % COUNT);
      long start = System.nanoTime();
      if (client.calledNanos.compareAndSet(0, start)) {
        service.send("POST", WORLD + "/play/steer?ticket=" + client.ticket, "{turn: 0.5}");
      }
      LockSupport.parkNanos(start + CALL_GAP_NANOS - System.nanoTime());
    }
  }

  private void readFor(Selector selector, double seconds) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    for (long end = System.nanoTime() + (long) (seconds * 1e9); System.nanoTime() - end < 0; ) {
      selector.select(10);
      for (SelectionKey key : selector.selectedKeys()) {
        int count = ((SocketChannel) key.channel()).read(buffer.clear());
        if (count < 0 || ((Client) key.attachment()).reply.read(buffer)) {
          throw new IOException("The service ended a stream");
        }
        wireBytes += count;
      }
      selector.selectedKeys().clear();
    }
  }
}
