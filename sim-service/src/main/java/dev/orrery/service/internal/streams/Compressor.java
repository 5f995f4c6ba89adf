package dev.orrery.service.internal.streams;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Compresses one stream with gzip. It flushes after each piece, so that the client can decompress
 * that piece immediately.
 */
final class Compressor {
  /** The native memory that zlib uses for one stream. */
  static final long BYTES = 264 << 10;

  private final Runnable onClose;
  private ByteArrayOutputStream packed = new ByteArrayOutputStream();
  private final Gzip gzip;

  private final class Gzip extends GZIPOutputStream {
    Gzip() throws IOException {
      super(packed, 4096, true);
      def.setLevel(Deflater.BEST_SPEED);
    }

    /**
     * Returns the compressed bytes so far, and starts a new buffer so that a large one is not
     * retained.
     */
    ByteBuffer take() {
      ByteBuffer bytes = ByteBuffer.wrap(packed.toByteArray());
      packed = new ByteArrayOutputStream(512);
      out = packed;
      return bytes;
    }

    void free() {
      def.end();
    }
  }

  Compressor(Runnable onClose) {
    this.onClose = onClose;
    try {
      gzip = new Gzip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether a request's Accept-Encoding allows gzip. */
  static boolean isAcceptedBy(@Nullable String header) {
    return header != null
        && Stream.of(header.split(",", -1))
            .anyMatch(coding -> coding.matches("(?i) *gzip *(; *q=(?!0(\\.0*)? *$).*)?"));
  }

  ByteBuffer compress(ByteBuffer piece, boolean last) {
    try {
      gzip.write(piece.array(), piece.arrayOffset() + piece.position(), piece.remaining());
      if (last) {
        gzip.finish();
      } else {
        gzip.flush();
      }
      return gzip.take();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void close() {
    gzip.free();
    onClose.run();
  }
}
