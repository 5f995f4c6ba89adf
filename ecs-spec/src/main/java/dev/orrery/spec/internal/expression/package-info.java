/**
 * The compiler of expressions. An expression is parsed, type-checked against one world, and
 * compiled to a JVM class. Each of these packages uses only those before it:
 *
 * <ol>
 *   <li>{@code syntax} parses text into a tree.
 *   <li>{@code runtime} holds the types of values, and the helpers that generated code calls.
 *   <li>{@code codegen} writes bytecode.
 *   <li>{@code typing} resolves names and checks types. Its result knows how to write its own code.
 *   <li>{@code functions} has the built-in operators, functions and methods.
 * </ol>
 *
 * <p>This package holds the ready-made uses of the compiler outside rules: a {@code Formula}
 * evaluates one expression, and a {@code Selector} tests a filter. Not API.
 */
@NullMarked
package dev.orrery.spec.internal.expression;

import org.jspecify.annotations.NullMarked;
