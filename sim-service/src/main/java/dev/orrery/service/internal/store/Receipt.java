package dev.orrery.service.internal.store;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The stored reply to a request with an Idempotency-Key. It is committed in the same transaction as
 * the request's changes, and is kept for a day so that a retry gets the same reply.
 */
public record Receipt(Claim claim, Outcome outcome) {
  private static final long KEPT_MILLIS = TimeUnit.DAYS.toMillis(1);

  /** A receipt that has been read back from the database. */
  record Given(String fingerprint, Outcome outcome, @Nullable WorldException refusal) {
    static Given read(String fingerprint, Node stored) {
      Node refusal = stored.get("refusal");
      return new Given(
          fingerprint,
          new Outcome(stored.get("created").bool(false), stored.get("body").value()),
          refusal.isPresent()
              ? new WorldException(
                  WorldException.Kind.valueOf(refusal.get("kind").text()),
                  refusal.get("message").text())
              : null);
    }

    CompletableFuture<Outcome> reply() {
      return refusal == null
          ? CompletableFuture.completedFuture(outcome)
          : CompletableFuture.failedFuture(refusal);
    }
  }

  /** The receipt for a request, or null if it had no key. */
  public static @Nullable Receipt of(@Nullable Claim claim, Outcome outcome) {
    return claim == null ? null : new Receipt(claim, outcome);
  }

  /** Writes receipts within the caller's transaction. */
  public static void writeAll(JdbcTemplate sql, List<Receipt> receipts) {
    sql.batchUpdate(
        """
        INSERT INTO receipts (request_key, fingerprint, given_at, outcome) VALUES (?, ?, ?, ?)
        ON CONFLICT (request_key) DO UPDATE
        SET fingerprint = excluded.fingerprint, given_at = excluded.given_at, outcome = excluded.outcome
        """,
        receipts.stream().map(Receipt::row).toList());
  }

  /**
   * Throws if another node has just committed a receipt for the same key. Call this after a
   * statement on which the two transactions would conflict, so that the other's commit is visible.
   */
  public void checkIsFirst(JdbcTemplate sql) {
    String found = "SELECT 1 FROM receipts WHERE request_key = ? AND given_at > ?";
    if (!sql.queryForList(found, claim.key(), System.currentTimeMillis() - KEPT_MILLIS).isEmpty()) {
      throw new StoreException(
          StoreException.Kind.MOVED,
          "This request has just been done by another node. Repeat it for its reply.");
    }
  }

  private Object[] row() {
    Outcome reply = claim.amendment.apply(outcome);
    Map<String, @Nullable Object> stored =
        Json.object("created", reply.created(), "body", reply.body());
    WorldException refusal = claim.refusal;
    if (refusal != null) {
      stored.put(
          "refusal",
          Json.object("kind", refusal.getKind().name(), "message", refusal.getMessage()));
    }
    String text = ExactJson.write(stored);
    return new Object[] {claim.key(), claim.fingerprint(), System.currentTimeMillis(), text};
  }

  static @Nullable Given find(Database database, String key) {
    List<Given> found =
        database.read(
            sql ->
                sql.query(
                    "SELECT fingerprint, outcome FROM receipts WHERE request_key = ? AND given_at > ?",
                    (row, i) -> Given.read(row.getString(1), ExactJson.read(row.getString(2))),
                    key,
                    System.currentTimeMillis() - KEPT_MILLIS));
    return found.isEmpty() ? null : found.get(0);
  }

  /** Deletes all expired receipts, at most {@code atOnce} per transaction. */
  static void expire(Database database, int atOnce) {
    long oldest = System.currentTimeMillis() - KEPT_MILLIS;
    for (int deleted = atOnce; deleted == atOnce; ) {
      deleted =
          database.delete(
              sql ->
                  sql.update(
                      "DELETE FROM receipts WHERE given_at < ? AND request_key IN (SELECT request_key FROM receipts WHERE given_at < ? LIMIT ?)",
                      oldest,
                      oldest,
                      atOnce));
    }
  }
}
