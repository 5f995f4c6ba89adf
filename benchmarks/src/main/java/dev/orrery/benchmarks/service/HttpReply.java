package dev.orrery.benchmarks.service;

import java.nio.ByteBuffer;

/** Reads an HTTP/1.1 reply of status 200 as its bytes come, and hands on those of its body. */
final class HttpReply {
  /** Takes a part of the body. */
  interface Body {
    void take(byte[] bytes, int from, int to);
  }

  private enum State {
    STATUS,
    HEADERS,
    CHUNK_SIZE,
    DATA,
    CHUNK_END,
    TRAILER,
    DONE
  }

  private final Body body;
  private final StringBuilder line = new StringBuilder();
  private State state = State.STATUS;
  private boolean chunked;
  private boolean closes;
  private long left;

  HttpReply(Body body) {
    this.body = body;
  }

  /** Whether the server ends the connection after it. */
  boolean closes() {
    return closes;
  }

  /** Reads all that a buffer has been filled with, and tells whether the reply is complete. */
  boolean read(ByteBuffer buffer) {
    int start = buffer.arrayOffset();
    byte[] bytes = buffer.array();
    for (int at = start, end = start + buffer.position(); at < end; ) {
      if (state == State.DATA) {
        int count = (int) Math.min(left, end - at);
        body.take(bytes, at, at + count);
        at += count;
        left -= count;
        state = left > 0 ? state : chunked ? State.CHUNK_END : State.DONE;
      } else if (bytes[at++] == '\n') {
        state = after(line.toString().strip());
        line.setLength(0);
      } else {
        line.append((char) bytes[at - 1]);
      }
    }
    return state == State.DONE;
  }

  private State after(String text) {
    return switch (state) {
      case STATUS -> {
        if (!text.startsWith("HTTP/1.1 200")) {
          throw new IllegalStateException("The server answered " + text);
        }
        yield State.HEADERS;
      }
      case HEADERS -> {
        chunked |= text.equalsIgnoreCase("Transfer-Encoding: chunked");
        closes |= text.equalsIgnoreCase("Connection: close");
        if (text.startsWith("Content-Length: ")) {
          left = Long.parseLong(text.substring(text.indexOf(' ') + 1));
        }
        yield !text.isEmpty()
            ? state
            : chunked ? State.CHUNK_SIZE : left > 0 ? State.DATA : State.DONE;
      }
      case CHUNK_SIZE -> {
        left = Long.parseLong(text, 16);
        yield left == 0 ? State.TRAILER : State.DATA;
      }
      case CHUNK_END -> State.CHUNK_SIZE;
      case TRAILER -> text.isEmpty() ? State.DONE : state;
      case DATA, DONE -> throw new IllegalStateException("There is more after the reply: " + text);
    };
  }
}
