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
 * The body of a response. A short one is sent whole, with its length. A longer one can keep its
 * thread waiting for the client, which only so many replies to reads may do at once.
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
   * A body that may still be refused, until the head is set.
   *
   * @param source what it is made from, which stays in memory while it is written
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

  /** Sends a short body, now that it is whole. */
  void finish() throws IOException {
    if (out != null) {
      return;
    }
    setHead.run();
    if (start.size() > 0) {
      response.setContentLength(start.size());
    }
    if (BodyIntake.isProblem(response) && BodyIntake.isUnread(request)) {
      // Once a stream has taken all bytes, Tomcat closes the request's input, which has yet to be
      // read.
      response.setCharacterEncoding(UTF_8.name());
      response.getWriter().write(start.toString(UTF_8));
    } else {
      start.writeTo(response.getOutputStream());
    }
  }

  /** Lets another long reply begin. */
  void release() {
    if (permitFrom != null) {
      permitFrom.release();
    }
  }
}
