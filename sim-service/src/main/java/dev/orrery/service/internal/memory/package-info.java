/**
 * Shares the heap out between worlds and requests. Not API.
 *
 * <p>Worlds may fill the {@code Heap} up to its limit. Their size is not counted as they change.
 * Instead each has a {@code WorldMemoryGuard}, which reads the heap now and then, and refuses
 * growth once a collection has confirmed that the limit is passed.
 *
 * <p>Most of the room above the limit belongs to the {@code MemoryAccount}. Whatever a request
 * makes the service hold takes a {@code Lease} from it: a body, a result, a stream, or a cache that
 * a read leaves behind. What is leased is left out when worlds are held to their limit, so a reader
 * cannot make a world fail. When the account runs short, it drops caches and then refuses new
 * leases.
 */
@NullMarked
package dev.orrery.service.internal.memory;

import org.jspecify.annotations.NullMarked;
