package dev.orrery.service.internal.streams;

import dev.orrery.spec.internal.data.Json;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * A run of consecutive events, encoded in the Server-Sent Events format.
 *
 * @param first the number of its first event in its feed
 * @param starts the byte offset of each event
 * @param restart whether it begins with a reset, after which some clients need a new initial state
 */
@SuppressWarnings(
    "ArrayRecordComponent") // Segments are never compared, and their arrays are deliberately shared
// without copying.
record Segment(long first, byte[] bytes, int[] starts, boolean restart, long madeNanos) {
  private static final int FULL_BYTES = 32 * 1024;
  private static final int OVERHEAD_BYTES = 128;

  /**
   * Encodes the events from {@code from} on, until there are no more or the segment is full.
   *
   * @param ids gives the id of the event at an index; null for none
   */
  static Segment encode(
      long first, List<Event> events, int from, IntFunction<@Nullable String> ids) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(512);
    IntStream.Builder starts = IntStream.builder();
    boolean restart = false;
    try (JsonGenerator json = Json.lineGenerator(out)) {
      for (int i = from; i < events.size() && out.size() < FULL_BYTES; i++) {
        Event event = events.get(i);
        restart |= i == from && event.name().equals("reset");
        starts.add(out.size());
        String id = ids.apply(i);
        json.writeRaw("event: " + event.name() + (id == null ? "" : "\nid: " + id) + "\ndata: ");
        Json.write(json, event.data());
        json.writeRaw("\n\n");
        json.flush();
      }
    }
    return new Segment(
        first, out.toByteArray(), starts.build().toArray(), restart, System.nanoTime());
  }

  /** Returns the number of the first event after this segment. */
  long end() {
    return first + starts.length;
  }

  long weight() {
    return bytes.length + 4L * starts.length + OVERHEAD_BYTES;
  }
}
