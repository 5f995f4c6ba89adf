package dev.orrery.cluster.internal;

import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.StoreException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.Member;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins this node to a cluster, and then keeps renewing that cluster's {@link ClusterLease}. Only
 * the first seed node may form a new cluster, and only if it obtains the lease. The checks run once
 * a second on a timer thread.
 */
final class ClusterJoiner implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ClusterJoiner.class);

  /** How long the first seed looks for a running cluster before it tries to form one. */
  private static final long SEARCH_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Cluster cluster;
  private final ClusterLease lease;
  private final Runnable giveUp;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("orrery-lease-"));
  private final long foundingNanos;
  private boolean mayFound;
  private boolean warned;

  /**
   * Starts joining in the background.
   *
   * @param giveUp shuts this node down when its cluster has lost the lease to another cluster
   */
  ClusterJoiner(Cluster cluster, List<Address> seeds, ClusterLease lease, Runnable giveUp) {
    this.cluster = cluster;
    this.lease = lease;
    this.giveUp = giveUp;
    List<Address> others =
        seeds.stream().filter(seed -> !seed.equals(cluster.selfAddress())).toList();
    this.mayFound = seeds.get(0).equals(cluster.selfAddress());
    this.foundingNanos = System.nanoTime() + (others.isEmpty() ? 0 : SEARCH_NANOS);
    if (!others.isEmpty()) {
      cluster.joinSeedNodes(others);
    }
    var unused = timer.scheduleWithFixedDelay(this::look, 0, 1, TimeUnit.SECONDS);
  }

  private void look() {
    try {
      List<String> members =
          StreamSupport.stream(cluster.state().getMembers().spliterator(), false)
              .map(ClusterJoiner::nameOf)
              .toList();
      String self = nameOf(cluster.selfMember());
      if (members.contains(self)) {
        mayFound = false;
        if (lease.renewOrLose(self, members)) {
          log.error(
              "Another cluster holds this store. Check that all nodes have the same seeds, and can reach each other.");
          giveUp.run();
        }
      } else if (mayFound && System.nanoTime() - foundingNanos >= 0) {
        found(self);
      }
    } catch (StoreException | OutOfMemoryError notNow) {
      // The timer retries in a second.
    }
  }

  private void found(String self) {
    if (lease.found(self)) {
      mayFound = false;
      cluster.join(cluster.selfAddress());
    } else if (!warned) {
      warned = true;
      log.warn(
          "A cluster holds this store, and none of its seeds answers. This node waits until it can join, or until that cluster has ended.");
    }
  }

  private static String nameOf(Member member) {
    return member.address().hostPort() + "#" + member.uniqueAddress().longUid();
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
