package dev.orrery.service.internal;

import dev.orrery.service.internal.sweeps.NodeShare;

/**
 * The service's view of a cluster. If a bean of this type exists, the store is shared with other
 * nodes and the cluster decides which worlds to load. Not API.
 */
public interface Peers {
  /** Returns the share of sweep runs that this node should execute. */
  NodeShare share();
}
