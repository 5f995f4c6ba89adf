/**
 * Parses the text of an expression into a {@code Syntax} tree, using CEL's parser. It knows nothing
 * of worlds or types.
 */
@NullMarked
package dev.orrery.spec.internal.expression.syntax;

import org.jspecify.annotations.NullMarked;
