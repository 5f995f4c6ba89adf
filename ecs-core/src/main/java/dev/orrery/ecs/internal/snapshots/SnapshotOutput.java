package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.internal.values.Width;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes numbers and text into the envelope of a snapshot: a mark, the format's version, blocks
 * that each start with their length, an empty block, and a digest of all that. No number spans two
 * blocks.
 */
final class SnapshotOutput {
  /** "ORRERY", CR and LF, which a transfer as text would spoil. */
  static final long MARK = 0x4F52524552590D0AL;

  static final int FORMAT = 2;
  static final int SECTION_VERSION = 1;
  static final int BLOCK_BYTES = 1 << 16;

  private final OutputStream out;
  private final MessageDigest digest = newDigest();
  private final ByteBuffer block = ByteBuffer.allocate(Integer.BYTES + BLOCK_BYTES);

  SnapshotOutput(OutputStream out) {
    this.out = out;
    block.putLong(MARK).putInt(FORMAT);
    send();
  }

  static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JDK has SHA-256.", e);
    }
  }

  /** Begins a section. */
  void section(String name) {
    text(name);
    count(SECTION_VERSION);
  }

  <T extends @Nullable Object> void list(Collection<T> items, Consumer<T> write) {
    count(items.size());
    items.forEach(write);
  }

  void ids(long[] ids) {
    count(ids.length);
    primitives(Width.LONG, ids, ids.length);
  }

  void flag(boolean flag) {
    room(1).put((byte) (flag ? 1 : 0));
  }

  void word(long word) {
    room(Long.BYTES).putLong(word);
  }

  /** Seven bits in each byte, the lowest first; the top bit says that more follow. */
  void count(int count) {
    int rest = count;
    for (; (rest & ~0x7F) != 0; rest >>>= 7) {
      room(1).put((byte) (rest | 0x80));
    }
    room(1).put((byte) rest);
  }

  /** Char by char, since UTF-8 would lose half of a surrogate pair. */
  void text(String text) {
    count(text.length());
    for (int i = 0; i < text.length(); i++) {
      count(text.charAt(i));
    }
  }

  void bytes(byte[] bytes) {
    count(bytes.length);
    for (int done = 0; done < bytes.length; ) {
      int length = Math.min(bytes.length - done, room(1).remaining());
      block.put(bytes, done, length);
      done += length;
    }
  }

  /** The first elements of an array of any width but that of objects. */
  void primitives(Width width, Object array, int length) {
    for (int done = 0; done < length; ) {
      int part = Math.min(length - done, room(width.bytes).remaining() / width.bytes);
      int end = block.position() + part * width.bytes;
      switch (width) {
        case DOUBLE -> block.asDoubleBuffer().put((double[]) array, done, part);
        case LONG -> block.asLongBuffer().put((long[]) array, done, part);
        case FLOAT -> block.asFloatBuffer().put((float[]) array, done, part);
        case INT -> block.asIntBuffer().put((int[]) array, done, part);
        default -> {
          for (int i = done; i < done + part; i++) {
            flag(((boolean[]) array)[i]);
          }
        }
      }
      block.position(end);
      done += part;
    }
  }

  void finish() {
    endBlock();
    endBlock();
    try {
      out.write(digest.digest());
      out.flush();
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private ByteBuffer room(int bytes) {
    if (block.remaining() < bytes) {
      endBlock();
    }
    return block;
  }

  private void endBlock() {
    block.putInt(0, block.position() - Integer.BYTES);
    send();
  }

  private void send() {
    digest.update(block.array(), 0, block.position());
    try {
      out.write(block.array(), 0, block.position());
    } catch (IOException e) {
      throw failed(e);
    }
    block.position(Integer.BYTES);
  }

  private static UncheckedIOException failed(IOException cause) {
    return new UncheckedIOException("Cannot write the snapshot: " + cause.getMessage(), cause);
  }
}
