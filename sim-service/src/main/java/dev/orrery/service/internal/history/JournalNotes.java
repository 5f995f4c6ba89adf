package dev.orrery.service.internal.history;

import dev.orrery.spec.internal.data.ExactJson;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The entries of a journal that are no writes. Like those, they must stay readable for good. */
final class JournalNotes {
  /** Its outcome is the world's checksum. */
  static final String CHECK = "{\"v\":1,\"op\":\"check\"}";

  private static final String INPUTS = "{\"v\":2,\"op\":\"inputs\",\"value\":";
  private static final String MODULES = "{\"v\":2,\"op\":\"modules\",\"value\":";

  private JournalNotes() {}

  /** What the next tick has read from outside the world. */
  static String inputs(Map<String, Object> values) {
    return INPUTS + ExactJson.write(values) + "}";
  }

  /** Null for an entry of another kind. */
  static @Nullable Map<String, @Nullable Object> readInputs(String entry) {
    return entry.startsWith(INPUTS) ? ExactJson.read(entry).get("value").map() : null;
  }

  /** The entries after this one were made under modules of these versions. */
  static String modules(Map<String, Integer> versions) {
    return MODULES + ExactJson.write(versions) + "}";
  }

  /** Null for an entry of another kind. */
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
