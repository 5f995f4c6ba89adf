/**
 * Runs the service on several nodes that share one PostgreSQL store. A world's name is hashed to a
 * slot (a shard), Pekko places each slot on one node, and that node loads the slot's worlds from
 * the store. Other nodes forward requests to it.
 *
 * <p>{@link ClusterMembership} runs Pekko and locates each {@link Slot}. {@link SlotReconciler}
 * adopts and releases worlds as slots move. {@link Router} and {@link Forwarder} proxy requests,
 * and {@link ClusterLease} keeps a second cluster from using the same store. Not API.
 */
@NullMarked
package dev.orrery.cluster.internal;

import org.jspecify.annotations.NullMarked;
