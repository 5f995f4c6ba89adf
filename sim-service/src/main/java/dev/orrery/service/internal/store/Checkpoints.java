package dev.orrery.service.internal.store;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The SQL that lists a world's checkpoints, adds new ones and applies the {@link Retention} policy.
 */
final class Checkpoints {
  /**
   * A condition that excludes snapshots from before the history was restarted by a salvage or a
   * failover.
   */
  private static final String IN_HISTORY = "seq >= (SELECT first_seq FROM worlds WHERE id = world)";

  private static final long MAX_BYTES_OF_A_TICK = 32 << 20;

  private Checkpoints() {}

  /** A world's checkpoints, oldest first. */
  static List<Checkpoint> of(JdbcTemplate sql, long world) {
    return sql.query(
        "SELECT id, tick, seq, weight, written_by FROM snapshots WHERE world = ? AND "
            + IN_HISTORY
            + " ORDER BY tick, seq, begun_at",
        (row, i) ->
            new Checkpoint(
                row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4), row.getString(5)),
        world);
  }

  /**
   * Attaches draft snapshots to a world, and drops the checkpoints and journal entries that are no
   * longer retained.
   */
  static void add(JdbcTemplate sql, long world, List<Checkpoint> added, Retention retention) {
    // Skip a draft that has a tick: it is either attached already, or so old that its deletion has
    // begun. Skip one without a weight too: it lost pieces in a failover.
    for (Checkpoint draft : added) {
      sql.update(
          "UPDATE snapshots SET world = ?, tick = ?, seq = ?, weight = ?, written_by = ? WHERE id = ? AND tick IS NULL AND weight IS NOT NULL",
          world,
          draft.tick(),
          draft.seq(),
          draft.weight(),
          draft.writtenBy(),
          draft.id());
    }
    List<Checkpoint> all = of(sql, world);
    List<Checkpoint> kept = retention.keep(all);
    Set<Checkpoint> dropped = new HashSet<>(all);
    kept.forEach(dropped::remove);
    sql.batchUpdate(
        "UPDATE snapshots SET world = NULL WHERE id = ?",
        dropped.stream().map(checkpoint -> new Object[] {checkpoint.id()}).toList());
    sql.update(
        "DELETE FROM journal WHERE world = ? AND seq <= ? AND seq >= (SELECT first_seq FROM worlds WHERE id = ?)",
        world,
        kept.get(0).seq(),
        world);
    if (kept.size() > 1) {
      // This bounds the journal of a world that is written to and never ticks.
      Checkpoint newest = kept.get(kept.size() - 1);
      String ofTick = " FROM journal WHERE world = ? AND seq > ? AND seq <= ? AND tick = ?";
      Object[] range = {world, kept.get(kept.size() - 2).seq(), newest.seq(), newest.tick()};
      Long bytes =
          sql.queryForObject(
              "SELECT coalesce(sum(octet_length(entry)), 0)" + ofTick, Long.class, range);
      if (bytes != null && bytes > Math.min(MAX_BYTES_OF_A_TICK, retention.bytes())) {
        sql.update("DELETE" + ofTick, range);
      }
    }
  }
}
