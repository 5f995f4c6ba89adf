/**
 * Where entities and their values lie.
 *
 * <p>Entities that have the same components form an archetype, and share a {@code Table}. A table
 * has a {@code Column} for each component, and a column has one primitive array for each leaf. Rows
 * have no gaps: when one leaves, the last row takes its place. {@code Locations} finds the table
 * and row of an id. The {@code Schema} holds a {@code Definition} for each component, and a {@code
 * Filter} chooses the tables that are a query's {@code Matches}.
 *
 * <p>Adding or removing components moves a row along a {@code TableEdge} to another table. {@code
 * Storage} makes such moves one at a time or in runs, and both leave the rows in the same order.
 * That order must never change between releases: systems spawn and draw as they iterate, and
 * journals replay them.
 *
 * <p>This layer checks nothing. It tells the trackers of a table and its columns what is about to
 * change, and during an atomic write it pushes the reverse of every step to the {@code UndoLog}.
 */
@NullMarked
package dev.orrery.ecs.internal.storage;

import org.jspecify.annotations.NullMarked;
