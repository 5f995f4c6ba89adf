/**
 * The built-in operators, functions and methods. Each class registers a family of them in the
 * {@code FunctionTable}, and {@code BuiltIns} lists the families. To add a function, register it
 * here, describe it in the manual's page on expressions, and add its help to the explorer's
 * vocabulary.
 */
@NullMarked
package dev.orrery.spec.internal.expression.functions;

import org.jspecify.annotations.NullMarked;
