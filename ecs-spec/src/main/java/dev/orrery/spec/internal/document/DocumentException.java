package dev.orrery.spec.internal.document;

/**
 * Thrown when a document cannot be parsed or exceeds a limit. The message tells the document's
 * author what is wrong, where it is, and how to fix it.
 */
public final class DocumentException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean pastLimit;
  private final int line;
  private final int column;
  private final String pointer;

  DocumentException(String message, boolean pastLimit, int line, int column, String pointer) {
    super(message);
    this.pastLimit = pastLimit;
    this.line = line;
    this.column = column;
    this.pointer = pointer;
  }

  /**
   * Returns true if the document exceeds a limit but was well-formed as far as it was read, and
   * false if it is malformed.
   */
  public boolean isPastLimit() {
    return pastLimit;
  }

  /** The line, from 1. */
  public int getLine() {
    return line;
  }

  /** The column, from 1, in code points. */
  public int getColumn() {
    return column;
  }

  /** The JSON Pointer of the error's location, as far as it is known; empty for the root. */
  public String getPointer() {
    return pointer;
  }
}
