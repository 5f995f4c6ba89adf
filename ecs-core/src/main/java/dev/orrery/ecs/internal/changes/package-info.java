/**
 * Finds out what has changed, for observers and spaces.
 *
 * <p>A {@code ChangeReader} has a {@code Subscription} to each table that it follows, for just the
 * columns that it reads. Other tables and columns have no tracker, and their writes pay nothing.
 *
 * <p>Every change of a value comes through {@code ColumnTracker.report}. A write of one row reports
 * itself. Code that writes straight to arrays, which is an update loop, a chunk's callback or any
 * parallel work, first takes a {@code BlockCopy} of its rows. Comparing that with the column
 * afterwards finds the rows that differ, and reports them in the same way. Readers hear of
 * neighbouring rows as one run, which they can copy at once.
 *
 * <p>The tracker stamps the row's block of 64 rows with the world's version, which grows whenever a
 * reader has read. {@code BlockVersions} also knows which rows of the block were reported in that
 * version, so readers hear of a row once however often it is written.
 *
 * <p>An observer's reader is a {@code ChangeCollector}. It copies an entity's old values when it
 * first hears of it, and at a flush compares them with the present to make a {@code ChangeSet}.
 */
@NullMarked
package dev.orrery.ecs.internal.changes;

import org.jspecify.annotations.NullMarked;
