package dev.orrery.service.internal.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.ResultSize;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.SeriesColumns;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query that evaluates expressions at past ticks to produce a time series. An expression is null
 * at a tick at which something that it refers to did not exist.
 */
public final class Series implements PastReader.Question<RowTable> {
  private static final int MAX_ROWS = 100_001;
  private static final long BYTES_PER_ROW = 64;

  /**
   * The parameters of the query.
   *
   * @param self the id or key of the entity that is {@code self}; or null
   * @param first whether only the first tick at which the first expression is true is wanted
   */
  public record Asked(
      List<Expression> expressions, @Nullable String self, long every, boolean first) {}

  private final Asked asked;
  private final long from;
  private final long to;
  private final Lease lease;
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  private @Nullable Simulation copy;
  private final SeriesColumns columns;

  /** Creates a query over a range of ticks, whose memory is charged to a lease. */
  public Series(Asked asked, long from, long to, Lease lease) {
    if (!asked.first && (to - from) / asked.every >= MAX_ROWS) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "A series may have " + MAX_ROWS + " rows. Raise every, or narrow from and to.");
    }
    this.asked = asked;
    this.from = from;
    this.to = to;
    this.lease = lease;
    this.columns = new SeriesColumns(asked.expressions, asked.self, asked.first);
  }

  @Override
  public long firstTick() {
    return from;
  }

  @Override
  public long lastTick() {
    return to - (to - from) % asked.every;
  }

  @Override
  public void began(Simulation next, boolean atCreation) {
    copy = next;
  }

  @Override
  public boolean tickEnded() {
    Simulation simulation = requireNonNull(copy);
    long tick = simulation.world().getTick();
    if (tick < from || (tick - from) % asked.every != 0) {
      return true;
    }
    List<@Nullable Object> row = new ArrayList<>(List.of(tick));
    WorldMemoryGuard.of(simulation)
        .read(lease, () -> simulation.read(() -> row.addAll(columns.valuesIn(simulation))));
    if (asked.first && !Boolean.TRUE.equals(row.get(1))) {
      return true;
    }
    rows.add(row);
    lease.resize(lease.bytes() + BYTES_PER_ROW + ResultSize.of(row));
    return !asked.first;
  }

  @Override
  public RowTable answer(Simulation last) {
    columns.checkAllEvaluated(() -> EntityHistory.neverThere(String.valueOf(asked.self), from, to));
    Stream<String> names =
        asked.expressions.size() == 1
            ? Stream.of("value")
            : asked.expressions.stream().map(Expression::toString);
    return new RowTable(Stream.concat(Stream.of("tick"), names).toList(), rows, 0);
  }
}
