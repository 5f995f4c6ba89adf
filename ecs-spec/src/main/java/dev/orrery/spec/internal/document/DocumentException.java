package dev.orrery.spec.internal.document;

/**
 * A body that cannot be read. The message is meant for its author: what, where, and the way out.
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
   * False if the body does not parse; true if it does as far as it was read, but is past a limit.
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

  /** The JSON Pointer of the place as far as it is known; empty for the root. */
  public String getPointer() {
    return pointer;
  }
}
