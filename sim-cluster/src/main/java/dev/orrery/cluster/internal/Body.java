package dev.orrery.cluster.internal;

import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Flow;
import org.apache.coyote.CloseNowException;

/** The body of another node's response, which is read no faster than it is passed on. */
sealed interface Body {
  /** Up to this size, a body is read whole before it is passed on. */
  long SMALL_BYTES = 64 * 1024;

  static HttpResponse.BodySubscriber<Body> of(HttpResponse.ResponseInfo head) {
    if (head.headers().firstValue("Content-Type").orElse("").startsWith("text/event-stream")) {
      return HttpResponse.BodySubscribers.mapping(
          HttpResponse.BodySubscribers.ofPublisher(), Events::new);
    }
    return head.headers().firstValueAsLong("Content-Length").orElse(Long.MAX_VALUE) <= SMALL_BYTES
        ? HttpResponse.BodySubscribers.mapping(
            HttpResponse.BodySubscribers.ofByteArray(),
            bytes -> new Bytes(new ByteArrayInputStream(bytes)))
        : HttpResponse.BodySubscribers.mapping(
            HttpResponse.BodySubscribers.ofInputStream(), Bytes::new);
  }

  /** Lets go of the connection without reading the rest. */
  void discard();

  /** A stream without an end. */
  record Events(Flow.Publisher<List<ByteBuffer>> pieces) implements Body {
    @Override
    public void discard() {
      HttpResponse.BodySubscriber<InputStream> reader =
          HttpResponse.BodySubscribers.ofInputStream();
      pieces.subscribe(reader);
      var unused = reader.getBody().thenAccept(in -> new Bytes(in).discard());
    }
  }

  /** Any other body. */
  record Bytes(InputStream in) implements Body {
    /** If the other node breaks off, so does this one: a part must not pass for the whole. */
    void copyTo(HttpServletResponse response) throws IOException {
      try (in) {
        in.transferTo(response.getOutputStream());
      } catch (IOException e) {
        throw new CloseNowException("The response was cut short", e);
      }
    }

    @Override
    public void discard() {
      try {
        in.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
