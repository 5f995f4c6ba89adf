package dev.orrery.service.internal.store;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.commands.Outcome;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Does work once, however often it is asked for under one key. */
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
   * The outcome of the work, or that of its first time.
   *
   * @param fingerprint a digest of the request, which a repeat must share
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

  /** Holds a key again for work that goes on after a restart. The caller must have it followed. */
  public Claim reclaim(String key, String fingerprint) {
    Claim claim = new Claim(key, fingerprint, this::free);
    Claim repeat = underWay.put(key, claim);
    if (repeat != null && repeat.fingerprint().equals(fingerprint)) {
      repeat.first = claim;
    }
    return claim;
  }

  /** Stores a receipt by itself, for work that leaves nothing else in the store. */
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
