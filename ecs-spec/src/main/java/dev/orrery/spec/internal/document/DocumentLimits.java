package dev.orrery.spec.internal.document;

/**
 * The limits on the size of one document.
 *
 * @param maxBytes the size of the body, both as sent and with its YAML aliases expanded
 * @param maxDepth how deeply lists and mappings may nest, including through aliases
 * @param maxStringChars the length of one string or key, in code points
 * @param maxTreeBytes the memory that the parsed tree may use, which can be 30 times the size of
 *     the body
 */
public record DocumentLimits(long maxBytes, int maxDepth, int maxStringChars, long maxTreeBytes) {
  public static final DocumentLimits DEFAULT = new DocumentLimits(64L << 20, 128, 1 << 20);

  /** Limits under which a document may take a quarter of the heap. */
  public DocumentLimits(long maxBytes, int maxDepth, int maxStringChars) {
    this(maxBytes, maxDepth, maxStringChars, Runtime.getRuntime().maxMemory() / 4);
  }

  public DocumentLimits {
    if (maxBytes < 1 || maxDepth < 1 || maxStringChars < 1) {
      throw new IllegalArgumentException(
          "Cannot limit documents to %s bytes, %s levels and %s characters in a string: each must be at least 1."
              .formatted(maxBytes, maxDepth, maxStringChars));
    }
  }
}
