package dev.orrery.fuzz;

import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.World;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * A forged snapshot is refused, or gives a sound world. The bytes are the content of one block, and
 * get a true envelope and digest.
 */
public final class SnapshotTarget {
  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
  private static final int DIGEST_BYTES = 32;
  private static final long MAX_MEMORY_BYTES = 16 << 20;
  private static final byte[] EMPTY = Soundness.bytesOf(World.builder().build().snapshot());

  private SnapshotTarget() {}

  /** Tries one input. */
  public static void fuzzerTestOneInput(byte[] content) throws NoSuchAlgorithmException {
    ByteArrayInputStream forged = new ByteArrayInputStream(seal(content));
    World world =
        Outcomes.unlessRefused(() -> Soundness.restore(Snapshot.read(forged, MAX_MEMORY_BYTES)));
    if (world != null) {
      Soundness.useUp(world);
    }
  }

  /** The content of a snapshot that has one block. */
  static byte[] open(Snapshot snapshot) {
    byte[] bytes = Soundness.bytesOf(snapshot);
    return Arrays.copyOfRange(
        bytes, HEADER_BYTES + Integer.BYTES, bytes.length - Integer.BYTES - DIGEST_BYTES);
  }

  static byte[] seal(byte[] content) throws NoSuchAlgorithmException {
    ByteBuffer bytes =
        ByteBuffer.allocate(HEADER_BYTES + 2 * Integer.BYTES + content.length + DIGEST_BYTES);
    bytes.put(EMPTY, 0, HEADER_BYTES).putInt(content.length).put(content).putInt(0);
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    digest.update(bytes.array(), 0, bytes.position());
    return bytes.put(digest.digest()).array();
  }
}
