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
 * How a CSV body is read.
 *
 * @param charset the one that the sender names, or null
 * @param keyPrefix what is put before every key and every reference to an entity
 * @param names by a column's header, the name that it is to have
 * @param types by a column's name, the type that it is to be declared with
 * @param keysInUse gives those of some keys that entities of the world have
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

  /** What the rows are for. */
  public enum Mode {
    SPAWN,
    /** A row whose key exists changes that entity. */
    UPSERT,
    /** Each row changes an entity, and a wrong one does not stop the others. */
    FEED
  }

  /**
   * For entities that are spawned into a world without keys, with no column renamed or declared.
   */
  public static ImportOptions plain(
      @Nullable Charset charset, String keyPrefix, DocumentLimits limits, int maxRows) {
    return new ImportOptions(
        Mode.SPAWN, charset, keyPrefix, Map.of(), Map.of(), keys -> Set.of(), limits, maxRows);
  }
}
