package dev.orrery.cluster.internal;

import dev.orrery.service.internal.store.Database;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * A lease in the database that prevents split brain by letting only one cluster use a store. The
 * lease row names the node that last renewed it. A member may take it over from any other member of
 * its cluster, but an outside node may take it only after it has expired.
 *
 * <p>Without the lease, a first seed that starts while partitioned from its peers would form a
 * second cluster, and both clusters would serve every world.
 */
final class ClusterLease {
  private static final Duration TERM = Duration.ofSeconds(15);
  private static final int MAX_REMEMBERED = 1000;

  private static final int LOOKS_BEFORE_FOUNDING = 5;

  private final Database database;

  /**
   * The nodes that have been in this node's cluster, oldest first. Former members are kept because
   * the lease may still name one.
   */
  private final Set<String> fellows = new LinkedHashSet<>();

  private volatile boolean refused;
  private long refusedSinceNanos;
  private int looksAtExpired;

  ClusterLease(Database database) {
    this.database = database;
  }

  /**
   * Tries to acquire the lease for a new cluster, and returns whether it succeeded. Call this once
   * a second.
   *
   * @param self the node's address, followed by # and an id that differs each time the node starts
   */
  boolean found(String self) {
    // If the lease names an earlier process at this address, that process is gone and no other
    // member has renewed the
    // lease since.
    String earlierRuns = self.substring(0, self.lastIndexOf('#') + 1);
    // The lease may have expired only because the database was down. Wait several attempts, so that
    // the members can
    // renew it first.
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
   * Tries to renew the lease for a member. Returns true if the lease is lost, which means that
   * another cluster has held it for more than two terms.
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

  /** Returns whether another cluster held the lease at the last attempt to renew it. */
  boolean isRefused() {
    return refused;
  }

  /**
   * Locks the lease row, and takes the lease if the predicate accepts its holder and whether it has
   * expired.
   */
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
