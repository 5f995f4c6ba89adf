package dev.orrery.spec.internal.document;

/** The format of a document, as declared by its sender. */
public enum Format {
  /** One value; several objects in a row are read as {@link #JSON_LINES}. */
  JSON,
  /** A value on each line, read as a list however many there are. */
  JSON_LINES,
  /** One YAML 1.2 document. */
  YAML,
  /** Any of the others, recognised by its content. */
  UNKNOWN
}
