package dev.orrery.spec.internal.model;

import dev.orrery.ecs.internal.Draws;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Base64;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Detects changed rows in one pass of a table that records changes. It keeps a 64-bit hash of each
 * entity's values, and compares it with the hash from the previous pass.
 */
final class RowDigests {
  /** The previous pass, as alternating ids and hashes in id order. */
  private final long[] before;

  private final LongStream.Builder now = LongStream.builder();
  private int next;

  RowDigests(long[] before) {
    this.before = before;
  }

  /**
   * Records an entity's values, and returns whether they are new or changed since the previous
   * pass. Entities must come in id order.
   */
  boolean differs(long id, List<@Nullable Object> values) {
    long digest = 0;
    for (Object value : values) {
      digest =
          value instanceof Double number
              ? Draws.stream(digest, Double.doubleToLongBits(number))
              : value instanceof Long number
                  ? Draws.stream(digest, number)
                  : Draws.stream(digest, Json.toText(value));
    }
    now.add(id).add(digest);
    while (next < before.length && before[next] < id) {
      next += 2;
    }
    return next == before.length || before[next] != id || before[next + 1] != digest;
  }

  /** Returns the ids and hashes of this pass, for the next one to compare with. */
  long[] finish() {
    return now.build().toArray();
  }

  static String write(long[] digests) {
    ByteBuffer bytes = ByteBuffer.allocate(digests.length * Long.BYTES);
    bytes.asLongBuffer().put(digests);
    return Base64.getEncoder().encodeToString(bytes.array());
  }

  static long[] read(Node saved) {
    try {
      LongBuffer words = ByteBuffer.wrap(Base64.getDecoder().decode(saved.text())).asLongBuffer();
      long[] digests = new long[words.remaining() / 2 * 2];
      words.get(digests);
      return digests;
    } catch (IllegalArgumentException e) {
      throw saved.expected("Base64");
    }
  }
}
