/**
 * Resolves names against a world and checks types, which turns {@code Syntax} into {@code Expr}s.
 * All expressions of one {@code Unit}, such as a rule, are compiled into one class.
 */
@NullMarked
package dev.orrery.spec.internal.expression.typing;

import org.jspecify.annotations.NullMarked;
