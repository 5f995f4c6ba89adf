/**
 * Expressions: parsed by CEL into {@code Syntax}, typed against a world into {@code Expr}s, and
 * compiled, a {@code Unit} of them at a time, into one {@code Program}. Not API.
 */
@NullMarked
package dev.orrery.spec.internal.expression;

import org.jspecify.annotations.NullMarked;
