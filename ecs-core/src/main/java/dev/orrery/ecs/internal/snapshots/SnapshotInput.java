package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Width;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link SnapshotOutput} wrote.
 *
 * <p>Nothing is parsed until the digest has been verified, so damage is always reported as damage.
 * But anyone can work out a digest, so two more rules hold: a length is believed only if that many
 * bytes are left, and all that will be allocated is first charged to a budget of memory.
 */
final class SnapshotInput {
  /** About what a small object takes, with the entry that holds it in a map. */
  static final int OBJECT_BYTES = 96;

  /** The header of an array, and the reference to it. */
  private static final int ARRAY_BYTES = 24;

  /** The version of the snapshot's format. */
  int format;

  private final MessageDigest digest = SnapshotOutput.newDigest();
  private final Deque<byte[]> blocks = new ArrayDeque<>();
  private final long maxMemoryBytes;
  private ByteBuffer block = ByteBuffer.allocate(0);
  private long queuedBytes;
  private long chargedBytes;

  private SnapshotInput(long maxMemoryBytes) {
    this.maxMemoryBytes = maxMemoryBytes;
  }

  static SnapshotInput verify(InputStream in, long maxMemoryBytes) throws IOException {
    SnapshotInput input = new SnapshotInput(maxMemoryBytes);
    if (input.take(in, Long.BYTES).getLong() != SnapshotOutput.MARK) {
      throw refuse("it does not begin like one. Give the bytes that were written, unchanged.");
    }
    input.format = input.take(in, Integer.BYTES).getInt();
    checkVersion("its format", input.format, SnapshotOutput.FORMAT);
    input.takeBlocks(in);
    byte[] expected = input.digest.digest();
    if (!MessageDigest.isEqual(expected, input.take(in, expected.length).array())) {
      throw refuse("it was altered, as its checksum does not match. Use another copy.");
    }
    if (in.read() >= 0) {
      throw refuse("it was altered, as bytes follow its end. Use another copy.");
    }
    return input;
  }

  static void checkVersion(String what, int version, int known) {
    if (version > known) {
      throw refuse(
          "%s has version %d, which is newer than the %d known here. Upgrade Orrery."
              .formatted(what, version, known));
    }
    if (version < 1) {
      throw refuse("it was altered, as " + what + " has no such version. Use another copy.");
    }
  }

  private void takeBlocks(InputStream in) throws IOException {
    int length = take(in, Integer.BYTES).getInt();
    for (; length != 0; length = take(in, Integer.BYTES).getInt()) {
      if (length < 0 || length > SnapshotOutput.BLOCK_BYTES) {
        throw refuse("it was altered, as a block has an impossible length. Use another copy.");
      }
      queuedBytes += length;
      charge(OBJECT_BYTES);
      blocks.add(take(in, length).array());
    }
  }

  private ByteBuffer take(InputStream in, int length) throws IOException {
    byte[] bytes = new byte[length];
    if (in.readNBytes(bytes, 0, length) < length) {
      throw refuse("it is truncated. Use a complete copy.");
    }
    digest.update(bytes);
    return ByteBuffer.wrap(bytes);
  }

  /** Blocks that are still to be parsed count too; those that have been are let go. */
  void charge(long bytes) {
    chargedBytes += bytes;
    if (chargedBytes + queuedBytes > maxMemoryBytes) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "Cannot read the snapshot: it needs more than the %d bytes of memory allowed. Allow more."
              .formatted(maxMemoryBytes));
    }
  }

  /** Begins a section, which must be the next. */
  void section(String name) {
    require(text().equals(name), "its section '" + name + "' is missing");
    checkVersion("its section '" + name + "'", count(), SnapshotOutput.SECTION_VERSION);
  }

  /** Ids, for each of which the restored world takes this much memory in its indexes. */
  long[] ids(int indexBytesEach) {
    return (long[]) primitives(Width.LONG, length(indexBytesEach));
  }

  boolean flag() {
    byte flag = next(1).get();
    require(flag == 0 || flag == 1, "a flag is neither 0 nor 1");
    return flag == 1;
  }

  long word() {
    return next(Long.BYTES).getLong();
  }

  int count() {
    int count = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      byte part = next(1).get();
      count |= (part & 0x7F) << shift;
      if (part >= 0) {
        return count;
      }
    }
    throw malformed("a number has too many digits");
  }

  /** The number of the things that follow, each of which takes this much memory. */
  int length(int memoryBytesEach) {
    int length = count();
    checkLeft(length, 1);
    charge(OBJECT_BYTES + (long) length * memoryBytesEach);
    return length;
  }

  <T extends @Nullable Object> List<T> list(Supplier<T> element) {
    int length = length(Long.BYTES);
    List<T> list = new ArrayList<>(length);
    for (int i = 0; i < length; i++) {
      charge(OBJECT_BYTES / 2);
      list.add(element.get());
    }
    return list;
  }

  String text() {
    char[] chars = new char[length(Character.BYTES)];
    int widest = 0;
    for (int i = 0; i < chars.length; i++) {
      chars[i] = (char) count();
      widest |= chars[i];
    }
    // A string keeps Latin-1 in one byte for each character.
    chargedBytes -= widest <= 0xFF ? chars.length : 0;
    return new String(chars);
  }

  byte[] bytes() {
    byte[] bytes = new byte[length(1)];
    for (int done = 0; done < bytes.length; ) {
      int length = Math.min(bytes.length - done, next(1).remaining());
      block.get(bytes, done, length);
      done += length;
    }
    return bytes;
  }

  /** An array to fill. It is charged twice, as the restored world gets a copy. */
  Object allocate(Width width, int length) {
    checkLeft(length, width == Width.OBJECT ? 1 : width.bytes);
    charge(2 * (ARRAY_BYTES + (long) length * width.bytes));
    return width.newArray(length);
  }

  Object primitives(Width width, int length) {
    Object array = allocate(width, length);
    for (int done = 0; done < length; ) {
      int part = Math.min(length - done, next(width.bytes).remaining() / width.bytes);
      int end = block.position() + part * width.bytes;
      switch (width) {
        case DOUBLE -> block.asDoubleBuffer().get((double[]) array, done, part);
        case LONG -> block.asLongBuffer().get((long[]) array, done, part);
        case FLOAT -> block.asFloatBuffer().get((float[]) array, done, part);
        case INT -> block.asIntBuffer().get((int[]) array, done, part);
        default -> {
          for (int i = done; i < done + part; i++) {
            ((boolean[]) array)[i] = flag();
          }
        }
      }
      block.position(end);
      done += part;
    }
    return array;
  }

  void finish() {
    require(queuedBytes + block.remaining() == 0, "it goes on after its last section");
  }

  private void checkLeft(int length, int bytesEach) {
    require(
        length >= 0 && (long) length * bytesEach <= queuedBytes + block.remaining(),
        "a length is greater than what follows it");
  }

  private ByteBuffer next(int bytes) {
    if (!block.hasRemaining() && !blocks.isEmpty()) {
      block = ByteBuffer.wrap(blocks.remove());
      queuedBytes -= block.remaining();
    }
    require(block.remaining() >= bytes, "a block ends in the middle of a value");
    return block;
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw malformed(otherwise);
    }
  }

  static WorldException malformed(String reason) {
    return refuse("it is malformed, as " + reason + ". Use another.");
  }

  private static WorldException refuse(String reason) {
    return WorldException.invalid("Cannot read the snapshot: " + reason);
  }
}
