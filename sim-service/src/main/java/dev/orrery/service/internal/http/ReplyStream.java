package dev.orrery.service.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.service.internal.memory.NoRoomException;
import dev.orrery.service.internal.memory.ResultSize;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The output stream for a response body. A short body is buffered and sent with a Content-Length. A
 * longer one is streamed, which can block the thread on a slow client, so it needs a permit from
 * the {@link RequestBudget}. If none is free, a GET is rejected, while the response to a write is
 * sent anyway.
 */
final class ReplyStream extends OutputStream {
  private static final int SHORT_BYTES = 1 << 16;

  private final HttpServletRequest request;
  private final HttpServletResponse response;
  private final Runnable setHead;
  private final @Nullable Object source;
  private final ByteArrayOutputStream start = new ByteArrayOutputStream(256);
  private @Nullable OutputStream out;
  private @Nullable Semaphore permitFrom;

  /**
   * Creates the stream. The response can still be rejected until {@code setHead} has run.
   *
   * @param source the object being serialized, which stays on the heap while the body is written
   */
  ReplyStream(
      HttpServletRequest request,
      HttpServletResponse response,
      Runnable setHead,
      @Nullable Object source) {
    this.request = request;
    this.response = response;
    this.setHead = setHead;
    this.source = source;
  }

  @Override
  public void write(int oneByte) throws IOException {
    (out == null ? start : out).write(oneByte);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (out == null && start.size() + length > SHORT_BYTES) {
      admit();
      setHead.run();
      out = response.getOutputStream();
      start.writeTo(out);
    }
    (out == null ? start : out).write(bytes, offset, length);
  }

  private void admit() {
    RequestBudget.Share share = RequestBudget.shareOf(request);
    if (share == null) {
      return;
    }
    if (share.longReplies().tryAcquire()) {
      permitFrom = share.longReplies();
    } else if (request.getMethod().equals("GET")) {
      throw new NoRoomException(
          "Too many long replies are being sent. Try again shortly, or ask for less.");
    }
    share.lease().record(Math.max(share.lease().bytes(), ResultSize.of(source)));
  }

  /** Sends the body if it was short enough to be buffered. */
  void finish() throws IOException {
    if (out != null) {
      return;
    }
    setHead.run();
    if (start.size() > 0) {
      response.setContentLength(start.size());
    }
    if (BodyIntake.isProblem(response) && BodyIntake.isUnread(request)) {
      // Use the writer. Once the output stream has received the whole body, Tomcat closes the
      // request's input, which
      // still has to be read.
      response.setCharacterEncoding(UTF_8.name());
      response.getWriter().write(start.toString(UTF_8));
    } else {
      start.writeTo(response.getOutputStream());
    }
  }

  /** Returns the permit for a long response, if one was taken. */
  void release() {
    if (permitFrom != null) {
      permitFrom.release();
    }
  }
}
