package dev.orrery.cluster.internal;

import dev.orrery.service.internal.store.Database;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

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

  private static final int LOOKS_BEFORE_FOUNDING = 5;

  private final Database database;

  /**
   * All that have been members beside this node, oldest first. One that has left may still be
   * named.
   */
  private final Set<String> fellows = new LinkedHashSet<>();

  private volatile boolean refused;
  private long refusedSinceNanos;
  private int looksAtExpired;

  ClusterLease(Database database) {
    this.database = database;
  }

  /**
   * Takes the lease for a new cluster, and tells whether it was free. This is to be tried once a
   * second.
   *
   * @param self the node's address, then # and what tells its runs apart
   */
  boolean found(String self) {
    // An earlier run of this node is over, and no other member has renewed the lease since.
    String earlierRuns = self.substring(0, self.lastIndexOf('#') + 1);
    // The store itself may have been away. Then the members get their chance to renew first.
    int looks = looksAtExpired;
    looksAtExpired = 0;
    return take(
        self,
        (holder, expired) -> {
          looksAtExpired = expired ? looks + 1 : 0;
          return holder.isEmpty()
              || holder.startsWith(earlierRuns)
              || looksAtExpired >= LOOKS_BEFORE_FOUNDING;
        });
  }

  /**
   * Renews the lease for a member, and tells whether another cluster has kept it for a whole term.
   */
  boolean renewOrLose(String self, Collection<String> members) {
    fellows.addAll(members);
    while (fellows.size() > Math.max(MAX_REMEMBERED, members.size())) {
      fellows.remove(fellows.iterator().next());
    }
    boolean renewed = take(self, (holder, expired) -> expired || fellows.contains(holder));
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

  /** Takes the lease if its holder, and whether it has run out, pass a test. */
  private boolean take(String self, BiPredicate<String, Boolean> yields) {
    return database.write(
        sql -> {
          List<Boolean> free =
              sql.query(
                  "SELECT holder, renewed_at < now() - make_interval(secs => ?) FROM cluster_lease FOR UPDATE",
                  (row, i) -> yields.test(row.getString(1), row.getBoolean(2)),
                  TERM.toSeconds());
          return free.get(0)
              && sql.update("UPDATE cluster_lease SET holder = ?, renewed_at = now()", self) == 1;
        });
  }
}
