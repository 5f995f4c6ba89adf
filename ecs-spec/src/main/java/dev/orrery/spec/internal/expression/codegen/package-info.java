/**
 * Writes bytecode with ASM. An {@code Expr} emits its value into local variables, so a vector is a
 * few locals and not an object. A {@code Pipeline} turns a chain of list methods into one loop.
 */
@NullMarked
package dev.orrery.spec.internal.expression.codegen;

import org.jspecify.annotations.NullMarked;
