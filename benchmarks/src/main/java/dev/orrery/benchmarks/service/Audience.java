package dev.orrery.benchmarks.service;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Subscribers of one event stream, each of which checks that its events follow without a gap. */
final class Audience implements AutoCloseable {
  private static final int STALLED_BUFFER_BYTES = 4096;
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(40);

  /** Follows the lines {@code id: epoch-number}. An id without a number belongs to a reset. */
  private static final class Subscriber implements HttpReply.Body {
    private static final String ID = "\nid: ";

    final HttpReply reply = new HttpReply(this);
    long last = -1;
    long gaps;
    private int matched;
    private long number;

    @Override
    public void take(byte[] bytes, int from, int to) {
      for (int i = from; i < to; i++) {
        byte next = bytes[i];
        if (matched < ID.length()) {
          matched = next == ID.charAt(matched) ? matched + 1 : next == '\n' ? 1 : 0;
          number = -1;
        } else if (next == '\n') {
          gaps += last >= 0 && number != last + 1 ? 1 : 0;
          last = number >= 0 ? number : last;
          matched = 1;
        } else {
          number = next == '-' ? 0 : number < 0 ? -1 : 10 * number + next - '0';
        }
      }
    }
  }

  private final Server server;
  private final String path;
  private final Selector selector = Selector.open();
  private final List<Subscriber> all = new ArrayList<>();
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);

  Audience(Server server, String path) throws IOException {
    this.server = server;
    this.path = path;
  }

  /** Adds subscribers, and reads until each has its first event. */
  void join(int count, boolean thenStall) throws IOException {
    List<SelectionKey> keys = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      SocketChannel channel = SocketChannel.open();
      if (thenStall) {
        channel.setOption(StandardSocketOptions.SO_RCVBUF, STALLED_BUFFER_BYTES);
      }
      channel.connect(server.address);
      channel.write(ByteBuffer.wrap(Load.request("GET", path, "")));
      Subscriber subscriber = new Subscriber();
      all.add(subscriber);
      keys.add(
          channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, subscriber));
      readUntil(() -> subscriber.last >= 0);
    }
    keys.forEach(key -> key.interestOps(thenStall ? 0 : SelectionKey.OP_READ));
  }

  /** The number of the newest event that any has. */
  long newest() {
    return all.stream().mapToLong(subscriber -> subscriber.last).max().orElseThrow();
  }

  void readFor(double seconds) throws IOException {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    readUntil(() -> System.nanoTime() - end > 0);
  }

  /**
   * Lets all read, the stalled too, up to an event. It tells how many gaps they have seen in all.
   */
  long catchUpTo(long event) throws IOException {
    selector.keys().forEach(key -> key.interestOps(SelectionKey.OP_READ));
    readUntil(() -> all.stream().allMatch(subscriber -> subscriber.last == event));
    return all.stream().mapToLong(subscriber -> subscriber.gaps).sum();
  }

  private void readUntil(BooleanSupplier done) throws IOException {
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    while (!done.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException("Events did not come. The newest is " + newest());
      }
      selector.select(10);
      for (SelectionKey key : selector.selectedKeys()) {
        if (((SocketChannel) key.channel()).read(buffer.clear()) < 0
            || ((Subscriber) key.attachment()).reply.read(buffer)) {
          throw new IOException("The service ended a stream");
        }
      }
      selector.selectedKeys().clear();
    }
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
  }
}
