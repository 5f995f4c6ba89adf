package dev.orrery.service.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A client that sends a part of a request, or reads a part of a reply, and then does nothing. */
public final class SlowClient implements AutoCloseable {
  private final Socket socket = new Socket();

  /** Sends the head of a request. Each header is a whole line. */
  public SlowClient(Client to, String method, String path, String... headers) throws IOException {
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout((int) Waiting.PATIENCE.toMillis());
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), to.port()));
    String more = Stream.of(headers).map(line -> line + "\r\n").collect(Collectors.joining());
    send(method + " " + to.base() + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\n" + more + "\r\n");
  }

  public SlowClient send(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return this;
  }

  /** Reads no further than the status of the reply. */
  public int status() throws IOException {
    String start = new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
    return Integer.parseInt(start.substring("HTTP/1.1 ".length()));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
