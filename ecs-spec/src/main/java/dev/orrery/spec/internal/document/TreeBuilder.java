package dev.orrery.spec.internal.document;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds a tree of maps and lists from a parser's events. It enforces the {@link DocumentLimits},
 * rejects duplicate keys, interns repeated keys, and tracks the current JSON Pointer for error
 * messages.
 */
final class TreeBuilder {
  private static final int MAX_SHARED_KEYS = 1 << 14;

  // Approximate sizes of the JDK's collections, boxed values and strings.
  private static final int COLLECTION_BYTES = 88;
  private static final int ENTRY_BYTES = 48;
  private static final int VALUE_BYTES = 24;

  /** A list or mapping that has begun and not yet ended. */
  private abstract static class Open {
    final int offset;

    Open(int offset) {
      this.offset = offset;
    }
  }

  private static final class OpenList extends Open {
    final List<@Nullable Object> items = new ArrayList<>();

    OpenList(int offset) {
      super(offset);
    }
  }

  private static final class OpenMapping extends Open {
    // Start small: most mappings are a vector or a few components, and a body may hold millions.
    final Map<String, @Nullable Object> entries = new LinkedHashMap<>(4);

    /** The key whose value is being read. */
    @Nullable String key;

    /**
     * The keys that so far come only from a YAML merge, and so may be overridden without being
     * duplicates.
     */
    @Nullable Set<String> merged;

    OpenMapping(int offset) {
      super(offset);
    }
  }

  private final SourceText source;
  private final DocumentLimits limits;
  private final IntSupplier offset;
  private final List<Open> open = new ArrayList<>();
  private final Map<String, String> sharedKeys = new HashMap<>();
  private @Nullable Object root;
  private long bytes;

  /** Creates a builder. The supplier returns the offset of the parser's current token. */
  TreeBuilder(SourceText source, DocumentLimits limits, IntSupplier offset) {
    this.source = source;
    this.limits = limits;
    this.offset = offset;
  }

  void beginList() {
    checkRoomFor(1);
    open.add(new OpenList(offset.getAsInt()));
  }

  void beginMapping() {
    checkRoomFor(1);
    open.add(new OpenMapping(offset.getAsInt()));
  }

  /** Ends the innermost list or mapping, and returns it for {@link #add} or {@link #merge}. */
  Object end() {
    take(COLLECTION_BYTES - VALUE_BYTES);
    Open ended = open.remove(open.size() - 1);
    return ended instanceof OpenList list ? list.items : ((OpenMapping) ended).entries;
  }

  void key(String key) {
    OpenMapping mapping = (OpenMapping) innermost();
    take(ENTRY_BYTES);
    mapping.key = share(checked(key));
    if (mapping.entries.containsKey(key)
        && (mapping.merged == null || !mapping.merged.remove(key))) {
      throw malformed(
          "the key " + SourceText.quote(key) + " is repeated. Remove or rename one of the two.");
    }
  }

  void add(@Nullable Object value) {
    take(value instanceof String text ? 2L * VALUE_BYTES + text.length() : VALUE_BYTES);
    if (open.isEmpty()) {
      root = value;
    } else if (innermost() instanceof OpenMapping mapping) {
      mapping.entries.put(Objects.requireNonNull(mapping.key), value);
      mapping.key = null;
    } else {
      ((OpenList) innermost()).items.add(value);
    }
  }

  /**
   * Applies a YAML merge: adds the entries that the innermost mapping lacks. Later keys may
   * override them.
   */
  void merge(Map<?, ?> entries) {
    OpenMapping mapping = (OpenMapping) innermost();
    take((long) entries.size() * ENTRY_BYTES);
    Set<String> merged = mapping.merged == null ? new HashSet<>() : mapping.merged;
    mapping.merged = merged;
    entries.forEach(
        (key, value) -> {
          if (!mapping.entries.containsKey(key)) {
            mapping.entries.put((String) key, value);
            merged.add((String) key);
          }
        });
  }

  private void take(long more) {
    bytes += more;
    if (bytes > limits.maxTreeBytes()) {
      throw pastLimit(
          "it holds more values than there is memory for. Send it in parts, or raise the heap.");
    }
  }

  /** Returns a string or key, and throws if it is too long or has an unpaired surrogate. */
  String checked(String text) {
    int max = limits.maxStringChars();
    if (text.length() > max && text.codePointCount(0, text.length()) > max) {
      throw pastLimit(
          "the text "
              + SourceText.quote(text)
              + " is longer than the limit of "
              + max
              + " characters. Shorten or split it.");
    }
    // An escape can name half of a surrogate pair, which no encoding could store or send back.
    int at = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
        throw malformed(
            "the text holds half of a character ("
                + Characters.code(c)
                + "). Add the other half of the pair, or remove it.");
      }
      at += Character.charCount(c);
    }
    return text;
  }

  void checkRoomFor(int levels) {
    if (levels > limits.maxDepth() - open.size()) {
      throw pastLimit(
          "it is nested more than "
              + limits.maxDepth()
              + " levels deep. Flatten it, or look for brackets that are never closed.");
    }
  }

  @Nullable Object root() {
    return root;
  }

  int depth() {
    return open.size();
  }

  boolean awaitsKey() {
    return !open.isEmpty() && innermost() instanceof OpenMapping mapping && mapping.key == null;
  }

  /** Where the innermost list or mapping began, or -1 outside any. */
  int openedAt() {
    return open.isEmpty() ? -1 : innermost().offset;
  }

  DocumentException malformed(String problem) {
    return malformed(offset.getAsInt(), problem);
  }

  DocumentException malformed(int at, String problem) {
    return source.malformed(at, pointer(), problem);
  }

  DocumentException pastLimit(String problem) {
    return source.pastLimit(offset.getAsInt(), pointer(), problem);
  }

  private String pointer() {
    StringBuilder pointer = new StringBuilder();
    for (Open each : open) {
      if (each instanceof OpenList list) {
        pointer.append('/').append(list.items.size());
      } else if (each instanceof OpenMapping mapping && mapping.key != null) {
        pointer.append('/').append(mapping.key.replace("~", "~0").replace("/", "~1"));
      }
    }
    return pointer.toString();
  }

  private Open innermost() {
    return open.get(open.size() - 1);
  }

  private String share(String key) {
    // Unique keys would fill the table, so clear it. Keys that repeat are soon added again.
    if (sharedKeys.size() == MAX_SHARED_KEYS) {
      sharedKeys.clear();
    }
    String known = sharedKeys.putIfAbsent(key, key);
    return known == null ? key : known;
  }
}
