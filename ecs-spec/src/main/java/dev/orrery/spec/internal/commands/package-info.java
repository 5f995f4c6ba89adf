/**
 * The writes and reads that a host applies to a {@code Simulation}, represented as data.
 *
 * <p>A {@link Command} is a write, which yields an {@link Outcome}. {@link CommandFormat}
 * serializes commands for the journal, so that they can be replayed. A {@link Read} returns data
 * and changes nothing. Both are sealed, with subtypes grouped by subject, such as {@link
 * EntityCommand} and {@link EntityRead}.
 *
 * <p>{@link DefinitionKind} implements the operations on each kind of definition, {@link Listing}
 * runs entity queries, and {@link Revision} turns an edited spec into commands.
 *
 * <p>This package is shared with the service and is not API.
 */
@NullMarked
package dev.orrery.spec.internal.commands;

import org.jspecify.annotations.NullMarked;
