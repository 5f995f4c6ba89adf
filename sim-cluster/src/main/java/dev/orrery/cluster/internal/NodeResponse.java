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
 * A response from another node whose status and headers have arrived. The body is read only as fast
 * as it is passed on to the client.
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

  /** Sends a request. The future completes as soon as the response headers arrive. */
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

  /** Releases the connection without reading the rest of the body. */
  void discard() {
    body.fail(new CancellationException());
  }

  /**
   * Copies this response to the client. An event stream continues asynchronously after this
   * returns.
   */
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
      // Abort the connection, so that the client does not mistake a truncated body for a complete
      // one.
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

  /** Thrown when the other node's response breaks off before its end. */
  private static final class CutShort extends RuntimeException {
    private static final long serialVersionUID = 1;

    CutShort(Exception cause) {
      super(cause);
    }
  }
}
