/**
 * What compiled expressions use while they run: the base class {@code Program}, arithmetic, the
 * work budget and the cells of a space. Generated code calls these methods by name, so many of them
 * seem unused.
 */
@NullMarked
package dev.orrery.spec.internal.expression.runtime;

import org.jspecify.annotations.NullMarked;
