package dev.orrery.service.internal.http;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.NoRoomException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The buffer for one request body while it arrives. It grows only as bytes come in, so a client
 * that announces a large body and then stalls holds little memory.
 */
final class IncomingBody {
  private static final int PIECE_BYTES = 1 << 16;

  /**
   * A rejected body is read and discarded up to this size. Otherwise the client would see a
   * connection reset instead of the error.
   */
  private static final long MAX_DISCARDED_BYTES = 256 << 20;

  private final Lease lease;
  private final int maxBytes;
  private final String adviceIfLarger;
  private final List<byte[]> pieces = new ArrayList<>();
  private byte[] piece;
  private int filled;
  private long received;
  private @Nullable RuntimeException refusal;

  /** Creates the buffer for a body of the announced length, which is negative if unknown. */
  IncomingBody(Lease lease, long announced, int maxBytes, String adviceIfLarger) {
    this.adviceIfLarger = adviceIfLarger;
    this.lease = lease;
    this.maxBytes = maxBytes;
    // One byte more than was announced, so that the end is found without a second piece.
    this.piece = new byte[(int) Math.min(PIECE_BYTES, announced < 0 ? 1024 : announced + 1)];
    if (announced > maxBytes) {
      refuse(tooLarge());
    }
  }

  boolean isRefused() {
    return refusal != null;
  }

  /**
   * Performs one read, and returns whether to read again. Once the body is rejected, its bytes are
   * discarded.
   */
  boolean readFrom(InputStream in) throws IOException {
    int count = in.read(piece, filled, piece.length - filled);
    if (count < 0) {
      return false;
    }
    received += count;
    filled += count;
    if (refusal == null && received > maxBytes) {
      refuse(tooLarge());
    } else if (refusal == null && filled == piece.length) {
      addPiece();
    }
    if (refusal != null) {
      filled = 0;
    }
    return refusal == null || received < MAX_DISCARDED_BYTES;
  }

  private void addPiece() {
    pieces.add(piece);
    piece = new byte[PIECE_BYTES];
    filled = 0;
    hold(PIECE_BYTES);
  }

  /** Grows the memory lease by this many bytes, or rejects the body if there is no room. */
  void hold(long bytes) {
    try {
      lease.resize(lease.bytes() + bytes);
    } catch (NoRoomException | WorldException e) {
      refuse(e);
    }
  }

  void refuse(RuntimeException reason) {
    refusal = reason;
    pieces.clear();
    lease.record(Math.min(lease.bytes(), Lease.CONNECTION_BYTES));
  }

  private Problem tooLarge() {
    return new Problem(
        Problem.Kind.BODY_TOO_LARGE,
        "A body may have %d bytes. %s".formatted(maxBytes, adviceIfLarger));
  }

  /**
   * Returns the whole body, or throws the exception with which it was rejected. Call it only once.
   */
  byte[] take() {
    if (refusal != null) {
      throw refusal;
    }
    ByteBuffer whole = ByteBuffer.allocate((int) received);
    pieces.forEach(whole::put);
    pieces.clear();
    return whole.put(piece, 0, filled).array();
  }
}
