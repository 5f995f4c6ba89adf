package dev.orrery.service.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Server-Sent Events on a socket that is read only when asked, so that a test can stall it. */
public final class EventStream implements AutoCloseable {
  private final Socket socket = new Socket();
  private final InputStream in;
  private final InputStream body;
  private int chunkLeft;
  private boolean ended;

  EventStream(int port, String target, String... headers) {
    try {
      socket.setReceiveBufferSize(64 * 1024);
      socket.setSoTimeout((int) Waiting.PATIENCE.toMillis());
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      String more = Stream.of(headers).map(line -> line + "\r\n").collect(Collectors.joining());
      socket
          .getOutputStream()
          .write(
              ("GET " + target + " HTTP/1.1\r\nHost: 127.0.0.1\r\n" + more + "\r\n")
                  .getBytes(UTF_8));
      in = new BufferedInputStream(socket.getInputStream());
      List<String> head = new ArrayList<>();
      for (String line = framingLine(); !line.isEmpty(); line = framingLine()) {
        head.add(line);
      }
      assertThat(String.join("\n", head))
          .startsWith("HTTP/1.1 200")
          .contains("text/event-stream", "chunked");
      body =
          head.contains("Content-Encoding: gzip")
              ? new GZIPInputStream(new Chunks())
              : new Chunks();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int read() throws IOException {
    int next = in.read();
    if (next < 0) {
      throw new EOFException("The stream was cut off.");
    }
    return next;
  }

  private String framingLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = read(); next != '\n'; next = read()) {
      line.append((char) next);
    }
    return line.toString().strip();
  }

  /** The bytes of the body, one at a time, so that no read waits for more than is asked. */
  private final class Chunks extends InputStream {
    @Override
    public int read() throws IOException {
      if (!ended && chunkLeft == 0) {
        String size = framingLine();
        chunkLeft = Integer.parseInt(size.isEmpty() ? framingLine() : size, 16);
        ended = chunkLeft == 0;
      }
      chunkLeft--;
      return ended ? -1 : EventStream.this.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int next = read();
      into[offset] = (byte) next;
      return next < 0 ? -1 : 1;
    }
  }

  public boolean isCompressed() {
    return body instanceof GZIPInputStream;
  }

  /** The next line, which CR ends as LF does; null once the stream has ended in good order. */
  public String line() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      for (int next = body.read(); next >= 0; next = body.read()) {
        if (next == '\n' || next == '\r') {
          return line.toString(UTF_8);
        }
        line.write(next);
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The next event; null if the stream ends first. */
  public Received next() {
    // Heartbeats keep the socket from timing out.
    long deadline = System.nanoTime() + Waiting.PATIENCE.toNanos();
    Map<String, String> fields = new HashMap<>();
    for (String line = line(); line != null; line = line()) {
      if (line.isEmpty() && !fields.isEmpty()) {
        return new Received(fields.get("event"), fields.get("id"), Tree.parse(fields.get("data")));
      } else if (line.startsWith(":")) {
        assertThat(deadline - System.nanoTime()).as("time left to wait for an event").isPositive();
      } else if (!line.isEmpty()) {
        String[] field = line.split(": ", 2);
        assertThat(fields.put(field[0], field[1])).isNull();
      }
    }
    return null;
  }

  /** The events before the next sync, which is read too. */
  public List<Received> batch() {
    List<Received> events = new ArrayList<>();
    for (Received event = next(); !event.name().equals("sync"); event = next()) {
      events.add(event);
    }
    return events;
  }

  /** The only event before the next sync. */
  public Received only() {
    List<Received> events = batch();
    assertThat(events).hasSize(1);
    return events.get(0);
  }

  /** Reads the reset and the sync with which a new stream begins. */
  public EventStream started() {
    only().is("reset", "{reason: start}");
    return this;
  }

  /** Leaves without a goodbye. */
  @Override
  public void close() {
    try (Socket closing = socket) {
      if (!closing.isClosed()) {
        closing.setSoLinger(true, 0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
