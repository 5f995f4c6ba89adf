/**
 * Divides the JVM heap between worlds and requests, so that running short causes a clear error
 * instead of an OutOfMemoryError. Not API.
 *
 * <p>Worlds may fill the {@code Heap} up to its limit. Their allocations are not counted
 * individually. Instead each has a {@code WorldMemoryGuard}, which samples heap usage, and rejects
 * growth once a garbage collection has confirmed that the limit is exceeded.
 *
 * <p>Most of the heap above the limit belongs to the {@code MemoryAccount}. Anything that the
 * service holds for a request takes a {@code Lease} from it: a body, a result, a stream, or a cache
 * that a read has filled. Leased memory does not count towards the worlds' limit, so a reader
 * cannot make a world fail. When the account runs short, it evicts caches and then rejects new
 * leases.
 */
@NullMarked
package dev.orrery.service.internal.memory;

import org.jspecify.annotations.NullMarked;
