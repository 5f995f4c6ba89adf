/**
 * Types, and the three forms that a value takes.
 *
 * <p>A {@code ValueType} flattens a component into <i>leaves</i>: the fields that have no fields of
 * their own. In storage each leaf is one array, of the {@code Width} that suits it, and a value is
 * one row of those arrays. {@code Leaves} copies and compares such rows.
 *
 * <p>By name, a value has its <i>plain form</i> of maps, lists and boxed numbers. {@code Coercion}
 * turns loosely written data into that form or says what is wrong with it, and {@code Values} moves
 * it in and out of arrays.
 *
 * <p>In Java, a value is usually a record. {@code Binder} takes its class apart once into a {@code
 * Binding} of method handles. {@code Assembler} writes hidden classes that hold those as constants,
 * such as a {@code Codec}, so that the JIT compiler sees through them and never allocates the
 * record.
 */
@NullMarked
package dev.orrery.ecs.internal.values;

import org.jspecify.annotations.NullMarked;
