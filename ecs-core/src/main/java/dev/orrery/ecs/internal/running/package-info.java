/**
 * Runs the code of users: queries, systems and observers.
 *
 * <p>The {@code Ticker} runs a tick: it flushes, lets the {@code SystemRunner} go through the
 * {@code Schedule}, and flushes again. In a flush, {@code Observers} delivers change sets in rounds
 * until no observer writes any more.
 *
 * <p>The {@code QueryRunner} visits the tables of a {@code Selection}. It calls a {@code Loop} that
 * was generated for the callback's own class, or lends arrays through a {@code ChunkCursor}.
 *
 * <p>What systems keep between their runs is here too: {@code ChangeFilters}, the {@code
 * EventChannels}, and the {@code Inputs} of a tick.
 *
 * <p>Two things run on several threads: the parts of one query, through the {@code Splitter}, and
 * declared systems, in a {@code SystemBatch}. Both copy what they may write beforehand, so that
 * they can report their changes and take back what one thread would never have reached.
 */
@NullMarked
package dev.orrery.ecs.internal.running;

import org.jspecify.annotations.NullMarked;
