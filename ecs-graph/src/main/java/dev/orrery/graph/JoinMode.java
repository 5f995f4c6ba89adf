package dev.orrery.graph;

/** The nodes under which a {@link Join} files a relation. */
public enum JoinMode {
  /** Its start. */
  START,
  /** Its end. */
  END,
  /** Both; a loop is filed once. */
  ALL
}
