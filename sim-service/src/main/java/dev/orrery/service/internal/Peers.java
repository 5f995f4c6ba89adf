package dev.orrery.service.internal;

import dev.orrery.service.internal.sweeps.NodeShare;

/**
 * The other nodes of a cluster. With a bean of this type the store is shared, and it is left to the
 * cluster to load worlds. Not API.
 */
public interface Peers {
  /** This node's part of the runs of sweeps. */
  NodeShare share();
}
