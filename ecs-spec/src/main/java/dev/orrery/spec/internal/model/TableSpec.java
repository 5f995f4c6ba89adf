package dev.orrery.spec.internal.model;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parsed entry of the {@code tables} section, which says what a table records and when.
 *
 * @param every the ticks from one recording to the next, if it records periodically
 * @param event the name of the events that are its rows, or null
 */
public record TableSpec(
    Node node,
    When when,
    long every,
    GroupSpec filter,
    Map<String, Expression> columns,
    @Nullable String event,
    long keep) {
  /** The columns with which each row begins. */
  static final List<String> LEADING = List.of("tick", "id", "key");

  private static final long DEFAULT_KEEP = 10_000_000;

  /** When a table records rows. */
  enum When {
    PERIODICALLY,
    AT_THE_END,
    ON_CHANGE,
    ON_EVENT
  }

  static TableSpec parse(Node node) {
    node.allowing(
        "a table", List.of("with", "without", "where", "columns", "every", "event", "keep"));
    String event = node.get("event").textOrNull();
    for (String key : node.map().keySet()) {
      if (event != null && !key.equals("event") && !key.equals("keep")) {
        throw node.get(key)
            .refuse("A table of events has their data as its columns. Leave out " + key + ".");
      }
    }
    if (event == null && node.get("with").oneOrMany().isEmpty()) {
      throw node.get("with")
          .refuse(
              "A table needs with, for a row for each entity, or event, for a row for each event.");
    }
    Node every = node.get("every");
    When when =
        event != null
            ? When.ON_EVENT
            : "end".equals(every.value())
                ? When.AT_THE_END
                : "change".equals(every.value()) ? When.ON_CHANGE : When.PERIODICALLY;
    if (when == When.PERIODICALLY && every.isExpression()) {
      throw every.expected("a number of ticks, end or change");
    }

    return new TableSpec(
        node,
        when,
        when == When.PERIODICALLY ? every.whole(1, 1, Long.MAX_VALUE) : 0,
        GroupSpec.parseAmong(node),
        parseColumns(node.get("columns")),
        event,
        node.get("keep").whole(DEFAULT_KEEP, 1, 1L << 40));
  }

  private static Map<String, Expression> parseColumns(Node named) {
    Map<String, Expression> columns = new LinkedHashMap<>();
    for (String name : named.map().keySet()) {
      Node column = named.get(name);
      if (LEADING.contains(name)) {
        throw column.refuse(
            "Every row has the columns tick, id and key already. Use another name.");
      }
      columns.put(column.at(() -> Node.checkName(name)), Expression.parse(column));
    }
    return columns;
  }

  /** Returns the column names. A table of events gains more columns from the events' data. */
  public List<String> columnNames() {
    return Stream.concat(LEADING.stream(), columns.keySet().stream()).toList();
  }

  /** Parses a table's definition, and returns its column names. */
  public static List<String> columnNames(Node table) {
    return parse(table).columnNames();
  }
}
