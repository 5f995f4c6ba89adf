package dev.orrery.cluster.internal;

import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.streams.Streams;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.coyote.CloseNowException;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.io.Content;

/**
 * Another node's response. Its head has come, and its body is read no faster than it is passed on.
 */
record NodeResponse(Response head, Content.Source body) {
  private static final List<String> PASSED_BACK =
      List.of(
          "Allow",
          "Cache-Control",
          "Content-Disposition",
          "Content-Encoding",
          "ETag",
          "Orrery-Warnings",
          "Location",
          "Orrery-Dropped-Rows",
          "Orrery-Resources",
          "Retry-After",
          "WWW-Authenticate",
          "X-Accel-Buffering");

  /** Sends a request. The result comes with the head of the response. */
  static CompletableFuture<NodeResponse> to(Request request) {
    CompletableFuture<NodeResponse> answer = new CompletableFuture<>();
    request
        .onResponseContentSource((head, body) -> answer.complete(new NodeResponse(head, body)))
        .send(
            result -> {
              if (result.isFailed()) {
                answer.completeExceptionally(result.getFailure());
              } else {
                answer.complete(new NodeResponse(result.getResponse(), Content.Source.from()));
              }
            });
    return answer;
  }

  boolean isNotHere() {
    return head.getHeaders().contains(Router.NOT_HERE);
  }

  /** Lets go of the connection without reading the rest. */
  void discard() {
    body.fail(new CancellationException());
  }

  /** Makes it the response to a request. A stream goes on after this returns. */
  void passOn(HttpServletRequest request, HttpServletResponse response, Streams streams)
      throws IOException {
    String type = head.getHeaders().get("Content-Type");
    if (type != null && type.startsWith("text/event-stream")) {
      response.setContentType(type);
      forEachHeader(response::setHeader);
      new Relay(request, streams, body).start();
      return;
    }
    Reply reply = Reply.bytes(head.getStatus(), type, this::copyTo);
    forEachHeader(reply::header);
    try {
      reply.render(null, request, response);
    } catch (CutShort e) {
      // A part must not pass for the whole.
      throw new CloseNowException("The response was cut short", e);
    }
  }

  private void forEachHeader(BiConsumer<String, String> action) {
    for (String name : PASSED_BACK) {
      String value = head.getHeaders().get(name);
      if (value != null) {
        action.accept(name, value);
      }
    }
  }

  private void copyTo(OutputStream out) throws IOException {
    long length = head.getHeaders().getLongField("Content-Length");
    byte[] piece = new byte[(int) (length < 0 ? 8192 : Math.min(8192, length + 1))];
    try (InputStream in = Content.Source.asInputStream(body)) {
      for (int count = read(in, piece); count >= 0; count = read(in, piece)) {
        out.write(piece, 0, count);
      }
    }
  }

  private static int read(InputStream in, byte[] piece) {
    try {
      return in.read(piece);
    } catch (IOException | CancellationException e) {
      throw new CutShort(e);
    }
  }

  /** The other node has broken off. */
  private static final class CutShort extends RuntimeException {
    private static final long serialVersionUID = 1;

    CutShort(Exception cause) {
      super(cause);
    }
  }
}
