package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.document.DocumentLimits;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options of a CSV import.
 *
 * @param charset the charset that the sender declared, or null
 * @param keyPrefix a prefix for every key and every reference to an entity
 * @param names new column names, by header
 * @param types the types to declare, by column name
 * @param keysInUse returns those of the given keys that exist in the world
 */
public record ImportOptions(
    Mode mode,
    @Nullable Charset charset,
    String keyPrefix,
    Map<String, String> names,
    Map<String, Type> types,
    Function<Collection<String>, Set<String>> keysInUse,
    DocumentLimits limits,
    int maxRows) {

  /** How the rows are applied to the world. */
  public enum Mode {
    SPAWN,
    /** A row whose key exists changes that entity. */
    UPSERT,
    /** Each row updates an existing entity, and an invalid row does not stop the others. */
    FEED
  }

  /**
   * Returns options for spawning into a world that has no keys yet, with no column renamed or
   * declared.
   */
  public static ImportOptions plain(
      @Nullable Charset charset, String keyPrefix, DocumentLimits limits, int maxRows) {
    return new ImportOptions(
        Mode.SPAWN, charset, keyPrefix, Map.of(), Map.of(), keys -> Set.of(), limits, maxRows);
  }
}
