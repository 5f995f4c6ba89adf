package dev.orrery.spec.internal.expression.codegen;

import org.jspecify.annotations.Nullable;

/**
 * The current row of a generated loop over a table's arrays. Code inside that loop reads the fields
 * of {@code self} directly from the arrays.
 */
public interface ArrayRow {
  /** Emits code that loads the entity in this row. */
  Val self(Code code);

  /**
   * Emits code that reads a field of self from the arrays. Returns null if the loop has no array
   * for that field.
   */
  @Nullable Val read(Code code, LocatedExpr place);
}
