package dev.orrery.spec.internal.document;

/**
 * How much one document may hold.
 *
 * @param maxBytes the size of the body, and of the body with its YAML aliases written out
 * @param maxDepth how many lists and mappings may enclose one another, through aliases too
 * @param maxStringChars the length of one string or key, in code points
 * @param maxTreeBytes the memory that it may take once it is read, which can be 30 times its size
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
