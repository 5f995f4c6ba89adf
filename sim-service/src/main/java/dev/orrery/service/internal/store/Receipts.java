package dev.orrery.service.internal.store;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.commands.Outcome;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes requests idempotent: work runs once per Idempotency-Key, however often the client retries.
 * A retry shares the reply of the {@link Claim} while the first request is in progress, and gets
 * the stored {@link Receipt} afterwards. This class is thread-safe.
 */
public final class Receipts {

  private final Database database;
  private final Map<String, Claim> underWay = new ConcurrentHashMap<>();

  /** The work of a request, which must commit a {@link Receipt} for the claim if there is one. */
  public interface Work {
    CompletableFuture<Outcome> begin(@Nullable Claim claim);
  }

  /** Keeps its receipts in this database. */
  public Receipts(Database database) {
    this.database = database;
  }

  /**
   * Runs the work, or returns the outcome of the earlier request with this key.
   *
   * @param fingerprint a digest of the request, which a retry must match
   */
  public CompletableFuture<Outcome> once(String key, String fingerprint, Work work) {
    Claim claim = new Claim(key, fingerprint, this::free);
    Claim first = underWay.putIfAbsent(key, claim);
    if (first != null) {
      checkSame(claim, first.fingerprint());
      return first.reply.copy();
    }
    try {
      Receipt.Given given = Receipt.find(database, key);
      if (given != null) {
        checkSame(claim, given.fingerprint());
      }
      claim.follow(given == null ? work.begin(claim) : given.reply());
    } catch (RuntimeException | Error e) {
      claim.follow(CompletableFuture.failedFuture(e));
    }
    return claim.reply.copy();
  }

  /**
   * Claims a key again for work that resumes after a restart. The caller must pass that work to
   * {@link Claim#follow}.
   */
  public Claim reclaim(String key, String fingerprint) {
    Claim claim = new Claim(key, fingerprint, this::free);
    Claim repeat = underWay.put(key, claim);
    if (repeat != null && repeat.fingerprint().equals(fingerprint)) {
      repeat.first = claim;
    }
    return claim;
  }

  /** Stores a receipt in its own transaction, for work that writes nothing else to the store. */
  public void give(Receipt receipt) {
    database.write(
        sql -> {
          Receipt.writeAll(sql, List.of(receipt));
          return receipt;
        });
  }

  private void free(Claim claim) {
    underWay.remove(claim.key(), claim);
  }

  private static void checkSame(Claim claim, String fingerprint) {
    if (!claim.fingerprint().equals(fingerprint)) {
      throw WorldException.invalid(
          "This Idempotency-Key came with another route, parameters or body before. Use a new key for each new request.");
    }
  }
}
