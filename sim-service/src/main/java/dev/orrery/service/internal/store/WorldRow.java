package dev.orrery.service.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A row of the database table {@code worlds}.
 *
 * @param owner the fencing token of the process that last loaded the world
 * @param summary the last stored {@code WorldSummary}, which may be stale; or null
 */
public record WorldRow(
    String name, long id, long owner, long commits, JournalHead head, @Nullable String summary) {
  /** The row of the world with this id, or null. */
  static @Nullable WorldRow withId(JdbcTemplate sql, long id) {
    return select(sql, " AND id = ?", id).stream().findAny().orElse(null);
  }

  /** The row of the world with this name, or null. */
  static @Nullable WorldRow named(JdbcTemplate sql, String name) {
    return select(sql, " AND name = ?", name).stream().findAny().orElse(null);
  }

  /** Selects the rows that match a SQL condition, which must be empty or begin with AND. */
  static List<WorldRow> select(JdbcTemplate sql, String condition, Object... arguments) {
    return sql.query(
        "SELECT name, id, owner, commits, tick, seq, course, summary FROM worlds WHERE "
            + Database.NOT_DELETED
            + condition,
        (row, i) ->
            new WorldRow(
                row.getString(1),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                new JournalHead(row.getLong(5), row.getLong(6), row.getString(7)),
                row.getString(8)),
        arguments);
  }
}
