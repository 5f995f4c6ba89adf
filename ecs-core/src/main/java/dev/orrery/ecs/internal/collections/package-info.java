/**
 * Lists and maps of primitive ids, which make no object for an entry.
 *
 * <p>{@code LongMap} is a plain hash map. {@code IdMap} keeps neighbouring ids in one cache line,
 * which suits entities that were spawned together and are used together. {@code HolderLists} builds
 * ordered lists from those, for the entities that refer to each target.
 *
 * <p>This is the lowest layer, and knows nothing of worlds. {@code docs/architecture.md} gives the
 * order of all layers.
 */
@NullMarked
package dev.orrery.ecs.internal.collections;

import org.jspecify.annotations.NullMarked;
