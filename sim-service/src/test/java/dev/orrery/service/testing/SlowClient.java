package dev.orrery.service.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** A client that sends a part of a request, or reads a part of a reply, and then does nothing. */
public final class SlowClient implements AutoCloseable {
  private final Socket socket = new Socket();

  /** Sends the head of a request. Each header is a whole line. */
  public SlowClient(Client to, String method, String path, String... headers) throws IOException {
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout((int) Waiting.PATIENCE.toMillis());
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), to.port()));
    List<String> lines = new ArrayList<>(List.of(method + " " + to.base() + path + " HTTP/1.1"));
    lines.addAll(List.of(headers));
    if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
      lines.add("Host: 127.0.0.1:" + to.port());
    }
    if (to.token() != null) {
      lines.add("Authorization: Bearer " + to.token());
    }
    send(String.join("\r\n", lines) + "\r\n\r\n");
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
