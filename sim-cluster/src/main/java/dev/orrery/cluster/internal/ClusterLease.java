package dev.orrery.cluster.internal;

import dev.orrery.service.internal.store.Database;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Lets only one cluster hold a store. The store names the node that last renewed the lease. A
 * member may take it over from any other member, and a stranger only once it has run out.
 *
 * <p>Without it, a first seed that starts while it is cut off from its peers would form a second
 * cluster, and both would answer for every world.
 */
final class ClusterLease {
  private static final Duration TERM = Duration.ofSeconds(15);
  private static final int MAX_REMEMBERED = 1000;

  private final Database database;

  /**
   * All that have been members beside this node, oldest first. One that has left may still be
   * named.
   */
  private final Set<String> fellows = new LinkedHashSet<>();

  private volatile boolean refused;
  private long refusedSinceNanos;

  ClusterLease(Database database) {
    this.database = database;
  }

  /**
   * Takes the lease for a new cluster, and tells whether it was free.
   *
   * @param self the node's address, then # and what tells its runs apart
   */
  boolean found(String self) {
    // An earlier run of this node is over, and no other member has renewed the lease since.
    String earlierRuns = self.substring(0, self.lastIndexOf('#') + 1);
    return take(self, holder -> holder.startsWith(earlierRuns));
  }

  /**
   * Renews the lease for a member, and tells whether another cluster has kept it for a whole term.
   */
  boolean renewOrLose(String self, Collection<String> members) {
    fellows.addAll(members);
    while (fellows.size() > Math.max(MAX_REMEMBERED, members.size())) {
      fellows.remove(fellows.iterator().next());
    }
    boolean renewed = take(self, fellows::contains);
    if (!refused) {
      refusedSinceNanos = System.nanoTime();
    }
    refused = !renewed;
    return refused && System.nanoTime() - refusedSinceNanos > 2 * TERM.toNanos();
  }

  /** Whether a stranger held the lease when this member last asked. */
  boolean isRefused() {
    return refused;
  }

  private boolean take(String self, Predicate<String> yields) {
    return database.write(
        sql -> {
          List<String> holder =
              sql.query(
                  "SELECT CASE WHEN renewed_at > now() - make_interval(secs => ?) THEN holder ELSE '' END FROM cluster_lease FOR UPDATE",
                  (row, i) -> row.getString(1),
                  TERM.toSeconds());
          return (holder.get(0).isEmpty() || yields.test(holder.get(0)))
              && sql.update("UPDATE cluster_lease SET holder = ?, renewed_at = now()", self) == 1;
        });
  }
}
