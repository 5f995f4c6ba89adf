/**
 * The service on several nodes. A world's name decides its slot, Pekko places each slot on one
 * node, and that node loads the slot's worlds from the shared store. Other nodes forward requests
 * to it.
 */
@NullMarked
package dev.orrery.cluster.internal;

import org.jspecify.annotations.NullMarked;
