package dev.orrery.spec.internal.expression.codegen;

import org.jspecify.annotations.Nullable;

/**
 * The row that a loop over a table's arrays has reached. Code inside that loop reads self from it.
 */
public interface ArrayRow {
  /** The entity in this row. */
  Val self(Code code);

  /** A value of self from the arrays; null if they do not hold it. */
  @Nullable Val read(Code code, LocatedExpr place);
}
