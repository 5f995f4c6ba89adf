package dev.orrery.service.internal.history;

import dev.orrery.spec.internal.data.ExactJson;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The format of the journal entries that are not writes: checksums, external inputs and module
 * versions. As with writes, every later release must be able to read them.
 */
final class JournalNotes {
  /** A checksum entry, whose outcome is the world's checksum. */
  static final String CHECK = "{\"v\":1,\"op\":\"check\"}";

  private static final String INPUTS = "{\"v\":2,\"op\":\"inputs\",\"value\":";
  private static final String MODULES = "{\"v\":2,\"op\":\"modules\",\"value\":";

  private JournalNotes() {}

  /** Creates an entry with the external inputs that the tick after it read. */
  static String inputs(Map<String, Object> values) {
    return INPUTS + ExactJson.write(values) + "}";
  }

  /** Parses an entry of inputs, or returns null if the entry is of another kind. */
  static @Nullable Map<String, @Nullable Object> readInputs(String entry) {
    return entry.startsWith(INPUTS) ? ExactJson.read(entry).get("value").map() : null;
  }

  /** Creates an entry that gives the module versions under which the later entries were written. */
  static String modules(Map<String, Integer> versions) {
    return MODULES + ExactJson.write(versions) + "}";
  }

  /** Parses an entry of module versions, or returns null if the entry is of another kind. */
  static @Nullable Map<String, Integer> readModules(String entry) {
    if (!entry.startsWith(MODULES)) {
      return null;
    }
    Map<String, Integer> versions = new HashMap<>();
    ExactJson.read(entry)
        .get("value")
        .members()
        .forEach(
            (name, version) ->
                versions.put(name, (int) version.whole(0, Integer.MIN_VALUE, Integer.MAX_VALUE)));
    return versions;
  }
}
