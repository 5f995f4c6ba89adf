package dev.orrery.benchmarks.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import org.HdrHistogram.Histogram;

/** Sends requests over many connections from one thread. Every reply must be a 200. */
final class Load implements AutoCloseable {
  /** Past this many, a request waits for a connection, and that counts as its latency. */
  private static final int MAX_CONNECTIONS = 512;

  private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(60);
  private static final long NAP_NANOS = 50_000;

  /**
   * What came of some seconds of load.
   *
   * @param cpuMicros the server's processor time for each request
   */
  record Result(double perSecond, double cpuMicros, Histogram micros) {
    /** The 50th, 99th and 99.9th percentile in milliseconds, as cells of a table. */
    String percentiles() {
      return String.format(
          Locale.ROOT,
          "%.2f | %.2f | %.2f",
          micros.getValueAtPercentile(50) / 1e3,
          micros.getValueAtPercentile(99) / 1e3,
          micros.getValueAtPercentile(99.9) / 1e3);
    }
  }

  private record Call(HttpReply reply, long dueNanos) {}

  private final Server server;
  private final LongFunction<byte[]> requests;
  private final Selector selector = Selector.open();
  private final Deque<SelectionKey> idle = new ArrayDeque<>();
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
  private long sent;
  private int open;

  /** A load of the requests that a function gives for 0, 1, 2 and so on. */
  private Load(Server server, LongFunction<byte[]> requests) throws IOException {
    this.server = server;
    this.requests = requests;
  }

  static byte[] request(String method, String path, String json) {
    String body =
        json.isEmpty()
            ? "\r\n"
            : "Content-Type: application/json\r\nContent-Length: "
                + json.length()
                + "\r\n\r\n"
                + json;
    return (method + " " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\n" + body).getBytes(UTF_8);
  }

  /** So many clients each send their next request when the last is answered. */
  static Result closedLoop(
      Server server, LongFunction<byte[]> requests, int clients, double seconds)
      throws IOException {
    try (Load load = new Load(server, requests)) {
      return load.run(clients, 0, seconds);
    }
  }

  /** Sends at a fixed rate, answered or not. A latency counts from when its request was due. */
  static Result openLoop(
      Server server, LongFunction<byte[]> requests, double perSecond, double seconds)
      throws IOException {
    try (Load load = new Load(server, requests)) {
      return load.run(MAX_CONNECTIONS, 1e9 / perSecond, seconds);
    }
  }

  private Result run(int connections, double periodNanos, double seconds) throws IOException {
    Histogram micros = new Histogram(3);
    long cpu = server.cpuNanos();
    long start = System.nanoTime();
    long length = (long) (seconds * 1e9);
    while (true) {
      long now = System.nanoTime() - start;
      long due = periodNanos == 0 ? now : (long) (sent * periodNanos);
      if (due < length && due <= now && open < connections) {
        send(start + due);
      } else if (due >= length && open == 0) {
        long count = micros.getTotalCount();
        return new Result(count * 1e9 / now, (server.cpuNanos() - cpu) / 1e3 / count, micros);
      } else if (now > length + DRAIN_NANOS) {
        throw new IOException(open + " requests were never answered");
      } else {
        receive(open == connections || due >= length, micros);
      }
    }
  }

  private void send(long dueNanos) throws IOException {
    SelectionKey key = idle.isEmpty() ? connect() : idle.pop();
    key.attach(new Call(new HttpReply((bytes, from, to) -> {}), dueNanos));
    ByteBuffer request = ByteBuffer.wrap(requests.apply(sent++));
    while (request.hasRemaining()) {
      ((SocketChannel) key.channel()).write(request);
    }
    open++;
  }

  private SelectionKey connect() throws IOException {
    SocketChannel channel = SocketChannel.open(server.address);
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    return channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
  }

  /** A selector waits for whole milliseconds, which is too coarse when a request is due soon. */
  private void receive(boolean mayWait, Histogram micros) throws IOException {
    if ((mayWait ? selector.select(100) : selector.selectNow()) == 0 && !mayWait) {
      LockSupport.parkNanos(NAP_NANOS);
    }
    for (SelectionKey key : selector.selectedKeys()) {
      Call call = (Call) key.attachment();
      if (((SocketChannel) key.channel()).read(buffer.clear()) < 0) {
        throw new IOException("The server closed a connection without saying so");
      }
      if (call.reply.read(buffer)) {
        micros.recordValue((System.nanoTime() - call.dueNanos) / 1000);
        open--;
        if (call.reply.closes()) {
          key.channel().close();
        } else {
          idle.push(key);
        }
      }
    }
    selector.selectedKeys().clear();
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
  }
}
